package shop.price

const val TAX_PERCENT = 20

typealias Cents = Long

/** Adds tax to a net price. */
fun withTax(net: Cents, percent: Int = TAX_PERCENT): Cents = net + (net * percent) / 100L

fun interface Discount {
    fun off(total: Cents): Cents
}

enum class Currency(val sign: Char) { EURO('€'), DOLLAR('$') }

abstract class Priced {
    abstract fun total(): Cents
}
