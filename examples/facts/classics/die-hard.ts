// Measure four gallons with jugs of three and five. The trace that breaks the invariant is the shortest solution.
interface Jugs {
  small: number;
  big: number;
}

export const init: Jugs[] = [{ small: 0, big: 0 }];

export const actions = {
  "fill small": (s: Jugs) => ({ ...s, small: 3 }),
  "fill big": (s: Jugs) => ({ ...s, big: 5 }),
  "empty small": (s: Jugs) => ({ ...s, small: 0 }),
  "empty big": (s: Jugs) => ({ ...s, big: 0 }),
  "small to big": ({ small, big }: Jugs) => {
    const poured = Math.min(small, 5 - big);
    return { small: small - poured, big: big + poured };
  },
  "big to small": ({ small, big }: Jugs) => {
    const poured = Math.min(big, 3 - small);
    return { small: small + poured, big: big - poured };
  },
};

export const invariants = {
  "never four gallons": (s: Jugs) => s.big !== 4,
  "no jug overflows": (s: Jugs) => s.small <= 3 && s.big <= 5,
};
