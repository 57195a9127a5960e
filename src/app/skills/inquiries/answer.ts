import { failedReport, type Inquiry, type Report } from "../../../skills/inquiry.ts";
import type { Environment } from "../../operation.ts";

async function judged(inquiry: Inquiry, environment: Environment): Promise<Report> {
  switch (inquiry.what) {
    case "check":
      return (await import("./gate.ts")).checkReport(inquiry, environment);
    case "drift":
      return (await import("./gate.ts")).driftReport(inquiry, environment);
    case "claims":
      return (await import("./facts.ts")).claimsReport(inquiry, environment);
    case "fact_diff":
      return (await import("./facts.ts")).diffReport(inquiry, environment);
  }
}

/** It never throws: what could not run is an answer too, which the program may act on. */
export function answer(inquiry: Inquiry, environment: Environment): Promise<Report> {
  return judged(inquiry, environment).catch(failedReport);
}
