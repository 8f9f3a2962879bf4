import type { Service } from "../../workspace/workspace.js";
import type { WantedService } from "./wanted.js";

/** One kind of service. */
export interface Server {
  title: string;
  port: number;
  /** The package that has it, in Debian and Ubuntu. */
  debianPackage: string;
  /** What the machine has below `root`, or undefined. Commands see only the system's programs. */
  find(root: string): string | undefined;
  describe(found: string, wanted: WantedService): Omit<Service, "name" | "hostNames">;
}
