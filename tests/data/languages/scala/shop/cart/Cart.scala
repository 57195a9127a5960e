package shop.cart

import shop.price.{Priced, Pricing}

final case class Line(name: String, cents: Long, count: Int = 1)

enum Size:
  case Empty, Small, Large

/** The lines that a customer means to buy. */
class Cart(lines: List[Line]) extends Priced:
  def add(line: Line): Cart =
    if lines.size >= Cart.MaxLines then throw new IllegalStateException(s"No room for ${line.name}")
    else new Cart(line :: lines)

  override def total: Long =
    val amounts = for line <- lines if line.count > 0 yield line.cents * line.count
    Pricing.withTax(amounts.foldLeft(0L)(_ + _))
end Cart

object Cart:
  val MaxLines = 0x40
  def of(lines: Line*): Cart = lines.foldLeft(new Cart(Nil)) { (cart, line) => cart.add(line) }

given byTotal: Ordering[Cart] = Ordering.by(_.total)

extension (cart: Cart)
  def size: Size = cart.total match
    case 0L            => Size.Empty
    case n if n < 1000 => Size.Small
    case _             => Size.Large

def describe(cart: Cart): String = f"${cart.total}%d cents"
