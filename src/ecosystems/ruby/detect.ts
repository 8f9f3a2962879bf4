import { posix } from "node:path";
import { isWithin, NOTHING, type Package, pathArguments, when } from "../shared/package.js";
import { foldersWith, type Tree } from "../shared/tree.js";
import { inRange, requirement } from "../shared/versions.js";
import { rubyCi } from "./ci.js";
import { RUBY } from "./tools.js";

const SPEC_FILE = /^spec\/.*_spec\.rb$/;
const TEST_FILE = /^(?:test|spec)\/(?:.*\/)?(?:test_(?!helper\.)[^/]+|[^/]+_(?:test|spec))\.rb$/;

const LOAD_PATH = "-Ilib -Itest -Ispec";
const OLDEST_RUBY = /required_ruby_version\s*=[^"'\n]*["'](>=\s*[\d.]+)["']/;

/** A Gemfile with no tests beside it is there for a tool, such as Jekyll or CocoaPods. */
export async function detectRuby(tree: Tree): Promise<Package[]> {
  const packages: Package[] = [];

  for (const dir of foldersWith(tree, "Gemfile", "Rakefile")) {
    const paths = tree.paths.filter((it) => isWithin(dir, it)).map((it) => posix.relative(dir, it));
    if (paths.some((it) => TEST_FILE.test(it))) packages.push(await packageOf(tree, dir, paths));
  }
  return packages;
}

async function packageOf(tree: Tree, dir: string, paths: readonly string[]): Promise<Package> {
  const gemspec = paths.find((it) => /^[^/]+\.gemspec$/.test(it)) ?? "Gemfile";
  const [declared, gems] = [await tree.text(dir, gemspec), await tree.text(dir, "Gemfile")];
  const rakefile = await tree.text(dir, "Rakefile");

  // Bundler looks for its Gemfile in the folders above, too.
  const isBundled = foldersWith(tree, "Gemfile").some((it) => isWithin(it, dir));
  const launcher = isBundled ? "bundle exec " : "";
  const usesRspec = tree.has(dir, ".rspec") || /\brspec\b/.test(declared + gems + rakefile);

  const isSpec = (path: string): boolean => usesRspec && SPEC_FILE.test(path);
  const isTest = (path: string): boolean => TEST_FILE.test(path) && !isSpec(path);
  const folders = usesRspec ? "test" : "{test,spec}";

  const hasTask = tree.has(dir, "bin/rails") || /TestTask\.(?:new|create)/.test(rakefile);
  const everyFile = `Dir["${folders}/**/{test_*,*_test,*_spec}.rb"].sort.each { |it| require "./#{it}" }`;
  const oldest = inRange("ruby", OLDEST_RUBY.exec(declared)?.[1] ?? "", gemspec);

  return {
    ...NOTHING,
    ecosystem: "ruby",
    dir,
    installer: "bundler",
    needs: [await requirement(tree, dir, RUBY, oldest)],
    install: when(tree.has(dir, "Gemfile"), "bundle check || bundle install"),
    checks: [
      ...when(paths.some(isSpec), "rspec"),
      ...when(paths.some(isTest), hasTask ? "rake test" : `ruby ${LOAD_PATH} -e '${everyFile}'`),
    ].map((it) => launcher + it),
    ci: rubyCi(launcher, declared + gems),
    focus: (files) =>
      [
        ...when(files.some(isSpec), `rspec ${pathArguments(files.filter(isSpec))}`),
        ...files.filter(isTest).map((it) => `ruby ${LOAD_PATH} ${pathArguments([it])}`),
      ].map((it) => launcher + it),
  };
}
