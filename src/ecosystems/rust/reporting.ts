import type { Reporting } from "../shared/reporting.js";

export const reporting: Reporting = {
  hooks: { folder: "rust", wrapped: ["cargo"] },
  written: [],
};
