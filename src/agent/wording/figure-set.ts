import { type Figure, isSameFigure } from "./figures.ts";

/** Up to this many, going through them all is quicker than making a table. */
const FEW = 24;

export class FigureSet {
  private byValue?: Map<string, Figure[]>;

  constructor(readonly all: readonly Figure[]) {}

  has(figure: Figure): boolean {
    if (this.all.length <= FEW) return isAmong(this.all, figure);
    this.byValue ??= tableOf(this.all);
    if (isAmong(this.byValue.get(figure.value), figure)) return true;
    for (const value of figure.also) if (isAmong(this.byValue.get(value), figure)) return true;
    return false;
  }
}

function isAmong(figures: readonly Figure[] | undefined, figure: Figure): boolean {
  if (figures) for (const other of figures) if (isSameFigure(figure, other)) return true;
  return false;
}

/** One of each value and unit is kept, so a figure that is repeated makes no list long. */
function tableOf(figures: readonly Figure[]): Map<string, Figure[]> {
  const table = new Map<string, Figure[]>();
  const add = (key: string, figure: Figure): void => {
    const alike = table.get(key);
    if (!alike) table.set(key, [figure]);
    else if (!alike.some(({ value, unit }) => value === figure.value && unit === figure.unit)) alike.push(figure);
  };
  for (const figure of figures) {
    add(figure.value, figure);
    for (const value of figure.also) add(value, figure);
  }
  return table;
}
