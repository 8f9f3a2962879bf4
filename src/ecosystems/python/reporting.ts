import type { Reporting } from "../shared/reporting.js";

export const reporting: Reporting = {
  hooks: { folder: "python", wrapped: ["python", "python3", "pytest", "coverage", "uv", "poetry"] },
  written: [],
};
