import type { Reporting } from "../shared/reporting.js";

export const reporting: Reporting = {
  hooks: { folder: "java", wrapped: ["mvn"] },
  written: [{ runner: "maven", globs: ["**/{surefire,failsafe}-reports/TEST-*.xml"] }],
};
