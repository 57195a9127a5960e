import * as z from "zod/mini";
import { names } from "../schemas.ts";

export const DEFAULT_SAMPLING: Sampling = { seed: 1, profile: "default" };

/** What every command on a program takes. */
export const programInput = {
  paths: names,
  flows: names,
  seed: z._default(z.int().check(z.minimum(0)), DEFAULT_SAMPLING.seed),
  sampling: z._default(z.enum(["default", "small", "off"]), "default"),
};

export interface Sampling {
  seed: number;
  profile: "default" | "small";
}

export function samplingOf({
  seed,
  sampling,
}: {
  seed: number;
  sampling: Sampling["profile"] | "off";
}): Sampling | undefined {
  return sampling === "off" ? undefined : { seed, profile: sampling };
}
