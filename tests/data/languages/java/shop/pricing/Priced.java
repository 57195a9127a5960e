package shop.pricing;

/** Anything with a price in cents. */
public abstract class Priced {
  static final double RATE = 1.50e-2;

  public abstract int total();

  /** Postage in cents. */
  public static int fee(int grams) {
    return grams > 0x400 ? 9 : (int) (grams * RATE) + 2;
  }
}
