import { listedHost, type Registry } from "../shared/registry.js";
import { INIT_SCRIPT } from "./init-script.js";

const PLUGIN_PORTAL = ["plugins.gradle.org", "plugins-artifacts.gradle.org"];

/** Maven Central and its mirror are the Java ecosystem's. */
export async function gradleRegistry(): Promise<Registry> {
  return {
    hosts: PLUGIN_PORTAL.map(listedHost),
    env: {},
    homeFiles: { ".gradle/init.d/forge.gradle": INIT_SCRIPT },
    certificateFiles: [],
  };
}
