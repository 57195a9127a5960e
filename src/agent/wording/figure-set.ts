import { remembered } from "../../model/order.ts";
import { type Figure, isSameFigure } from "./figures.ts";

export class FigureSet {
  private readonly byValue = new Map<string, Map<string, Figure>>();

  constructor(figures: Iterable<Figure>) {
    for (const figure of figures) {
      for (const value of [figure.value, ...figure.also])
        remembered(this.byValue, value, () => new Map()).set(`${figure.value} ${figure.unit}`, figure);
    }
  }

  has(figure: Figure): boolean {
    const alike = [figure.value, ...figure.also].flatMap((value) => [...(this.byValue.get(value)?.values() ?? [])]);
    return alike.some((other) => isSameFigure(figure, other));
  }
}
