import { defineEcosystem } from "../shared/define.js";
import type { Ecosystem } from "../shared/ecosystem.js";
import { detectRuby } from "./detect.js";
import { guard } from "./guard.js";
import { output } from "./output.js";
import { rubyRegistry } from "./registry.js";
import { imports, syntax } from "./syntax.js";
import { RUBY } from "./tools.js";

const NO_FETCH =
  "Bundler runs the Gemfile and the gemspecs in order to fetch, so only the gems that set-up " +
  "installed are available.";

export const ruby: Ecosystem = defineEcosystem({
  name: "ruby",
  detect: detectRuby,
  files: {
    code: /\.rb$/,
    untested: [/(?:^|\/)db\/(?:migrate\/|schema\.rb$)/],
    testNames: [/_(?:tests?|spec)\.rb$/],
    testLibraries: [/^(?:minitest|rspec|test[/-]unit)(?:\/|$)/],
    runnerSettings: [/(?:^|\/)\.rspec$/],
  },
  dependencies: {
    manifests: [/(?:^|\/)Gemfile$/, /\.gemspec$/],
    lockfiles: ["Gemfile.lock"],
    settings: [/(?:^|\/)\.bundle\/config$/],
    // Bundler refuses to start without a gem that is asked for.
    update: () => ({ kind: "refused", reason: NO_FETCH, stale: false }),
  },
  commandLines: {
    runners: [
      /^(?:bin\/)?rspec(?: |$)/,
      /^(?:bin\/)?(?:rake|rails) (?:test|spec)(?: |$)/,
      /^ruby(?: -w| -I ?\S+)* (?:\S+\/)?(?:test_[^\s/]+|\S+_(?:test|spec))\.rb(?: |$)/,
    ],
    launchers: [/^bundle exec /],
    redirectingVariables: [/^(?:RUBYOPT|RUBYLIB|SPEC_OPTS|TESTOPTS|(?:BUNDLE|GEM)_\w+)=/],
    codeLines: [/^(?:bundle exec )?rake (?:\S+ )*(?:-[eEpf]|--execute|--rakefile)/],
    definingFiles: [{ path: "Rakefile", commands: /\b(?:rake|rails)\b/ }],
  },
  output,
  reporting: { hooks: { folder: "ruby", wrapped: ["ruby", "bundle", "rake", "rspec"] } },

  tools: [RUBY],
  registry: rubyRegistry,
  // Unlike BUNDLE_PATH, this leaves the toolchain's own gems in sight.
  home: { programs: [".gem/bin"], env: (home) => ({ GEM_HOME: `${home}/.gem` }) },

  layout: {
    settings: [/(?:^|\/)(?:Gemfile|Rakefile)$/, /\.gemspec$/],
    testSupport: [/(?:^|\/)(?:\w+_)?helper\.rb$/],
  },
  syntax,
  imports,
  guard,
});
