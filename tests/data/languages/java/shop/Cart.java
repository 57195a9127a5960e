package shop;

import java.util.ArrayList;
import java.util.List;
import shop.pricing.Priced;

/** What a customer is about to buy. */
public class Cart extends Priced implements Iterable<Cart.Line> {
  public static final int MAX_LINES = 1_000;
  private final List<Line> lines = new ArrayList<>();

  public record Line(String name, int grams) {}

  enum Speed { SLOW, EXPRESS }

  public Cart(Line... first) {
    for (Line line : first) add(line);
  }

  /** Adds a line, unless the cart is full. */
  public void add(Line line) {
    if (lines.size() >= MAX_LINES) throw new IllegalStateException("full: " + line.name());
    lines.add(line);
  }

  @Override
  public int total() {
    return lines.stream().mapToInt(line -> Priced.fee(line.grams())).sum();
  }

  String label(Speed speed) {
    return switch (speed) {
      case SLOW -> "slow\t" + '.';
      case EXPRESS -> """
          express
            today
          """;
    };
  }

  @Override
  public java.util.Iterator<Line> iterator() {
    return lines.iterator();
  }
}
