package shop.price

object Pricing {
  val TaxPercent: Int = 20
  type Cents = Long

  /** Adds tax to a net price. */
  def withTax(net: Cents, percent: Int = TaxPercent): Cents = net + (net * percent) / 100L
}

trait Priced {
  def total: Long
}
