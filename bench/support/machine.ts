import { availableParallelism, cpus, loadavg, totalmem } from "node:os";

/** The hardware, and the last minute's load, which includes the benchmark's own. */
export function machineLine(): string {
  return [
    `${availableParallelism()} × ${cpus()[0]?.model.trim()}`,
    `${Math.round(totalmem() / 2 ** 30)} GB`,
    `Node ${process.versions.node}`,
    `load ${loadavg()[0]?.toFixed(1)}`,
  ].join(", ");
}
