// Defects and innocent code draw from the same words, so that no name gives one away.
import type { Random } from "../../support/random.ts";
import { capital } from "./code.ts";

const words = (text: string): string[] => text.trim().split(/\s+/);

export const TOPICS = words(`
  account audit basket berth booking branch budget cargo carrier claim client contract coupon courier crate customs
  depot dock driver fleet freight fuel grant hangar harbour invoice journey lease ledger licence locker manifest meter
  order pallet parcel payroll permit pickup policy rebate refund rental roster route sample season shelf shift
  supplier tariff tenant ticket transit vendor voucher voyage wallet warranty yard`);
const ASPECTS = words(`
  Allowance Band Batch Buffer Charge Cost Cover Credit Cycle Delay Demand Deposit Estimate Excess Fee Grade Levy Load
  Margin Offset Outlay Period Premium Price Quota Range Reserve Score Share Slot Span Spread Stake Supply Tally Term
  Tier Toll Usage Yield`);
const VERBS = words(`
  adjust apply assess balance blend combine compute convert derive estimate forecast gauge grade measure merge plan
  prepare project prorate rank reckon resolve review scale settle split spread tally trim weigh`);
const QUANTITIES = words(`
  age amount area base bonus capacity count days deposit depth discount distance duty fee floors gross height hours
  items length level margin markup miles minutes months nights points price quantity rate rebate score seats size
  speed stock stops tax tier units volume weeks weight width zone`);

export class Names {
  private readonly taken = new Set<string>();

  /** For a function, a cell or a constant. */
  value(random: Random, verbs: readonly string[] = VERBS): string {
    return this.unique(() => `${random.pick(verbs)}${capital(random.pick(TOPICS))}${random.pick(ASPECTS)}`);
  }

  type(random: Random): string {
    return this.unique(
      () => `${capital(random.pick(TOPICS))}${random.pick(ASPECTS)}${random.pick(["", "Line", "Plan", "Row"])}`,
    );
  }

  module(random: Random): string {
    return this.unique(() => `${random.pick(TOPICS)}${random.pick(ASPECTS)}`);
  }

  private unique(draw: () => string): string {
    for (let tries = 0; tries < 10_000; tries++) {
      const name = draw();
      if (!this.taken.has(name.toLowerCase()) && this.taken.add(name.toLowerCase())) return name;
    }
    throw new Error("The words have run out. Ask for fewer lines.");
  }
}

type Five = [string, string, string, string, string];

/** Different names for parameters, variables and fields. */
export function quantities(random: Random): Five {
  const found = new Set<string>();
  while (found.size < 5) found.add(random.pick(QUANTITIES));
  return [...found] as Five;
}
