import Price

struct Line {
    let name: String
    var cents: Int, count: Int
}

enum CartError: Error {
    case full(name: String)
}

/// The lines that a customer means to buy.
final class Cart: Priced {
    static let maxLines = 0x40
    private(set) var lines: [Line] = []

    var isEmpty: Bool { lines.count == 0 }

    init(lines: [Line]) {
        self.lines = lines
    }

    @discardableResult
    func add(_ line: Line) throws -> Int {
        guard lines.count < Cart.maxLines else { throw CartError.full(name: line.name) }
        lines.append(line)
        return lines.count
    }

    func total() -> Int {
        withTax(lines.map { $0.cents * $0.count }.reduce(0, +))
    }
}

#if DEBUG
extension Cart {
    func describe(owner: String?) -> String {
        switch total() {
        case 0: return "empty"
        case 1..<1_000: return "small, for \(owner ?? "a guest")"
        default:
            return """
                large
                """
        }
    }
}
#endif
