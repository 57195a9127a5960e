import { context } from "../../src/app/context/context.ts";
import type { Repo } from "../support/repo.ts";

export function ask(repo: Pick<Repo, "cwd">, topic: string, budget?: number) {
  return context.run({ topic, budget }, repo);
}

export async function idsFor(repo: Pick<Repo, "cwd">, topic: string, budget?: number) {
  return (await ask(repo, topic, budget)).items.map(({ id }) => id);
}

/** The distinct files of an answer, best first. */
export async function filesFor(repo: Pick<Repo, "cwd">, topic: string, budget?: number) {
  const paths = (await idsFor(repo, topic, budget)).flatMap((id) => /^(?:sym|file):([^#]+)/.exec(id)?.[1] ?? []);
  return [...new Set(paths)];
}

export const SHOP = {
  "shop/cart.py": `from shop.money import round_price

class Cart:
    def add(self, item):
        if len(self.lines) >= 50:
            raise ValueError("too many lines in one order")
        self.lines.append(item)

    def total(self):
        return round_price(sum(self.lines))
`,
  "shop/money.py": `def round_price(amount):
    """Halves go to the even cent."""
    return round(amount, 2)
`,
  "shop/login.py": `def refreshSessionToken(user):
    return user.token + 1

def logout(user):
    user.token = None
`,
};
