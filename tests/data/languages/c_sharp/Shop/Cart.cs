using System.Collections.Generic;
using System.Linq;
using static Shop.Pricing.Priced;

namespace Shop;

public record Line(string Name, int Grams);

public enum Speed { Slow, Express = 4 }

/// <summary>What a customer is about to buy.</summary>
public partial class Cart(string owner) : Pricing.Priced
{
    public const int MaxLines = 1_000;
    private readonly List<Line> lines = [];

    public required Speed Speed { get; init; }
    public Line this[int index] => lines[index];

    [System.Obsolete("Use the constructor.")]
    public void Add(Line line)
    {
        if (lines.Count >= MaxLines) throw new System.Exception($"{owner,-8} has no room for {line?.Name ?? "it"}");
        lines.Add(line);
    }

    public override int Total() => lines.Sum(line => Fee(line.Grams));

#if DEBUG
    public string Label() => Speed switch
    {
        Speed.Slow => @"slow\",
        _ => """
            express
              today
            """,
    };
#endif
}
