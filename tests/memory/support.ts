import type * as z from "zod/mini";
import { recall } from "../../src/app/memory/recall.ts";
import { remember } from "../../src/app/memory/remember.ts";
import type { Repo } from "../support/repo.ts";

export const CART = {
  "src/cart.py":
    "def add_line(cart, line):\n    return cart + [line]\n\n\ndef grand_total(cart):\n    return sum(cart)\n",
};

export function note(repo: Repo, text: string, more: Partial<z.input<typeof remember.input>> = {}) {
  return remember.run({ text, why: "It was agreed.", ...more }, repo);
}

export async function recalled(repo: Repo, text: string, more: Partial<z.input<typeof recall.input>> = {}) {
  return (await recall.run({ text, ...more }, repo)).memories;
}

export async function recalledIds(...args: Parameters<typeof recalled>) {
  return (await recalled(...args)).map(({ id }) => id);
}
