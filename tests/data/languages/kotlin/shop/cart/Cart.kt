package shop.cart

import shop.price.Priced
import shop.price.withTax

data class Line(val name: String, val cents: Long, val count: Int = 1)

/** The lines that a customer means to buy. */
class Cart private constructor(private val lines: MutableList<Line>) : Priced() {
    val isEmpty: Boolean
        get() = lines.size == 0

    constructor() : this(mutableListOf())

    @Throws(IllegalStateException::class)
    fun add(line: Line) {
        if (lines.size >= MAX_LINES) error("No room for ${line.name}") else lines += line
    }

    override fun total(): Long {
        var sum = 0L
        for (index in 0..<lines.size) sum += lines[index].let { it.cents * it.count }
        return withTax(sum)
    }

    companion object {
        const val MAX_LINES = 0x40

        fun of(vararg lines: Line): Cart = Cart().apply { lines.forEach(::add) }
    }
}

fun Cart.describe(owner: String?): String =
    when (total()) {
        0L -> "empty"
        in 1L..999L -> "small, for ${owner ?: "a guest"}"
        else -> """
            large
        """.trimIndent()
    }
