namespace Shop.Pricing;

/// <summary>Anything with a price in cents.</summary>
public abstract class Priced
{
    private static readonly decimal Rate = 0.015m;

    public abstract int Total();

    /// <summary>Postage in cents.</summary>
    public static int Fee(int grams) => grams > 0x400 ? 9 : (int)(grams * Rate) + 2;
}
