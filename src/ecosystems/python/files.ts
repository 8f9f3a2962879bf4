import type { Files } from "../shared/files.js";

export const files: Files = {
  code: /\.py$/,
  untested: [],
  testFolders: [],
  testNames: [/^(?:tests?|test[_-].*|conftest)\.py$/, /_(?:tests?|spec)\.py$/],
  shipped: [],
  testLibraries: [/^(?:pytest|unittest|mock|hypothesis)(?:\.|$)/],
  runnerSettings: [/(?:^|\/)(?:(?:conftest|sitecustomize)\.py|\.?pytest\.(?:ini|toml)|tox\.ini)$/],
  reach: {
    signs: [
      // An assignment to a member, and a statement that runs as the file is loaded.
      /(?:(?<!\bself)\.\w+|\])\s*[-+|&]?=(?!=)/,
      /^(?!(?:import|from|async|def|class)\b|\w+ *[:=]|if __name__)\w/,
      /(?<!monkeypatch\.)(?:set|del)attr\(|\.start\(\)|\bsys\.|\b(?:del|exec)\b|__dict__|scope=/,
    ],
    isolatingRunners: [],
  },
  clutter: {
    installedFolders: [/(?:^|\/)(?:\.?venv|\.tox)(?=\/|$)/],
    cacheFolders: [/(?:^|\/)(?:__pycache__|\.(?:pytest|mypy|ruff)_cache)\//],
    builtFolders: [/(?:^|\/)htmlcov\//, /\.egg-info\//],
    builtFiles: [/\.(?:pyc|coverage)$/],
  },
};
