// What an owner can do to a repository or an installation while the App is at work.
export function mishaps(hub) {
  const repositoryOf = ({ id }) => hub.repositories.find((repo) => repo.id === id);
  const tokensOf = (repo) => hub.tokens.filter((it) => it.installationId === repo.installationId);

  return {
    /** The old name is not redirected, as on GitHub once another repository has taken it. */
    rename(handle, name) {
      const repo = repositoryOf(handle);
      for (const token of tokensOf(repo)) {
        token.repositories &&= token.repositories.map((it) => (it === repo.name ? name : it));
      }

      const names = { name, fullName: `${repo.owner}/${name}` };
      for (const target of [repo, handle]) Object.assign(target, names);
    },

    deleteRepository(handle) {
      repositoryOf(handle).installationId = null;
    },

    /** Returns the function that lifts the suspension. */
    suspend(handle) {
      const installation = hub.installations.find(({ id }) => id === handle.installationId);
      installation.suspended = true;
      for (const token of tokensOf(handle)) token.revoked = true;

      return () => Object.assign(installation, { suspended: false });
    },

    /** Each token is refused for its first `ms`, on the paths that match. Git says "not found". */
    lagTokens({ ms, status = 401, path = /./ }) {
      hub.tokenLag = { ms, status, path };
    },

    /** `delayOf` gives each delivery's delay in ms. Later ones overtake it meanwhile. */
    delayDeliveries(delayOf) {
      hub.delayOf = delayOf;
    },

    /** An enterprise has a slug, and no login. */
    giveAppToEnterprise(slug) {
      hub.app.enterprise = { id: 1, slug, name: slug };
    },

    /** Holds for the tokens that are made from now on. */
    setPermission(name, level) {
      hub.app.permissions[name] = level;
    },
  };
}
