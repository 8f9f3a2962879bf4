import type { Reporting } from "../shared/reporting.js";

export const reporting: Reporting = {
  hooks: { folder: "node", wrapped: ["node"] },
  written: [],
};
