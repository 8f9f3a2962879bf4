import type { Files } from "../shared/files.js";

export const files: Files = {
  code: /\.(?:[cm]?[jt]sx?|vue|svelte)$/,
  untested: [/\.config\.[cm]?[jt]s$/, /\.d\.[cm]?ts$/],
  testFolders: [/(?:^|\/)(?:cypress|__tests__|__mocks__|__snapshots__|__fixtures__)\//i],
  testNames: [
    /[._-](?:test|spec|test-d)\.[cm]?[jt]sx?$/,
    /\.cy\.[jt]sx?$/,
    /^tests?\.[cm]?[jt]sx?$/,
    /^test[_-].*\.[cm]?js$/,
  ],
  shipped: [],
  testLibraries: [
    /^(?:node:)?assert(?:\/strict)?$|^node:test$/,
    /^(?:vitest|jest|mocha|chai|ava|tap|tape|uvu|sinon|should|expect|nock|supertest)(?:\/|$)/,
    /^@(?:jest|vitest|testing-library)\//,
  ],
  runnerSettings: [
    /(?:^|\/)(?:vitest|vite|jest|ava|playwright|karma)\.(?:[\w-]+\.)?(?:config|conf|workspace|setup)\.\w+$/,
    /(?:^|\/)(?:\.mocharc(?:\.\w+)?|\.taprc|mocha\.opts|setupTests\.\w+)$/,
    /(?:^|\/)__mocks__\//,
  ],
  reach: {
    signs: [
      // An assignment to a member, and a statement that runs as the file is loaded.
      /(?:(?<!\bthis|\bmodule|\bexports)\.\w+|\])\s*[-+|&?]*=(?![=>])/,
      /^(?!(?:import|export|const|let|var|type|interface|class|async|function|describe|suite|context|it|test)\b)[\w(;]/,
      /\bObject\.(?:assign|define|setProto)|\bReflect\.|\b(?:delete|eval)\b|stub|mock|fake|sinon/i,
    ],
    isolatingRunners: ["jest", "vitest"],
  },
  clutter: {
    installedFolders: [/(?:^|\/)(?:node_modules|bower_components|\.pnpm-store)(?=\/|$)/],
    cacheFolders: [/(?:^|\/)\.(?:parcel-cache|nyc_output|turbo)\//],
    builtFolders: [/(?:^|\/)\.(?:next|nuxt|svelte-kit)\//],
    builtFiles: [/\.(?:tsbuildinfo|tgz|eslintcache)$/],
  },
};
