import build from "../../test/support/build.js";

/**
 * Builds Forge into a folder that lasts as long as this process, where `startForge` finds it.
 * FORGE_TEST_BIN names a build to use instead.
 */
export function buildProduct(): void {
  if (!process.env.FORGE_TEST_BIN) process.once("exit", build());
}
