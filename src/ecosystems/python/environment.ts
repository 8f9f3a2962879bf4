import type { CommandSetup, HomeLayout } from "../../sandbox/tooling.js";

export const pythonCommands: CommandSetup = {
  env: () => ({
    PIP_DISABLE_PIP_VERSION_CHECK: "1",
    // Bytecode is matched to its source by size and second, so a quick edit can go unnoticed.
    PYTHONDONTWRITEBYTECODE: "1",
    UV_PYTHON_DOWNLOADS: "never",
  }),
  // Before it runs anything, `uv run` would build the project again, which needs the index.
  offlineEnv: { PIP_RETRIES: "0", UV_OFFLINE: "1", UV_NO_SYNC: "1" },
  proxyEnv: ({ trust }) => ({
    ...(trust && { PIP_CERT: trust.bundle, REQUESTS_CA_BUNDLE: trust.bundle }),
  }),
  trustStores: () => ({}),

  systemSettings: () => [],
  secretSettings: () => [],
  shippedWithNode: [],
};

export const pythonHome: HomeLayout = {
  programs: [".venv/bin"],
  env: (home) => ({ UV_PROJECT_ENVIRONMENT: `${home}/.venv` }),
  leftBehind: [],
  // Otherwise a copied virtualenv would go on importing the donor's source.
  relocated: [
    ".venv/bin/*",
    ".venv/lib/*/site-packages/{*.pth,*.egg-link,__editable__*.py,*.dist-info/direct_url.json}",
  ],
};
