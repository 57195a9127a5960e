public let taxPercent = 20

public typealias Cents = Int

/// Adds tax to a net price.
public func withTax(_ net: Cents, percent: Int = taxPercent) -> Cents {
    net + (net * percent) / 100
}

public protocol Priced {
    func total() -> Cents
}
