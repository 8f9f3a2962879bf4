// The languages that have no ecosystem. Forge knows their files by name, and maps them by words.
import type { PathPatterns } from "./shared/layout.js";

export const OTHER_CODE = /\.(?:php|cs|swift|exs?|dart|lua)$/;

export const OTHER_LOCKFILES: readonly string[] = ["composer.lock"];

export const OTHER_TEST_NAMES: readonly RegExp[] = [
  /_(?:tests?|spec)\.(?:exs|dart)$/,
  /(?:Tests?|TestCase|[a-z]IT)\.(?:cs|php|swift)$/,
];

/** With the conventions that all languages share. */
export const OTHER_LAYOUT: PathPatterns = {
  generated: [/(?:^|\/)(?:_?vendor|third_party|dist)\//, /\.min\.\w+$/],
  settings: [
    /(?:^|\/)(?:\.|(?:Makefile|Dockerfile)$)/,
    /\.(?:jsonc?|ya?ml|toml|ini|cfg)$/,
    /\.config\.\w+$/,
  ],
  otherSource: [/\.(?:sh|sql|s?css|html|proto|zig|hs|ml|clj|erl|pl|m)$/],
};
