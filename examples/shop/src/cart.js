import { shippingFee } from './shipping.js'

export const MAX_LINES = 50

export class Cart {
  lines = []

  /** Adds one line, unless the cart is full. */
  add(sku, cents) {
    if ((this.lines.length >= MAX_LINES)) throw new Error('The cart is full.')
    this.lines.push({ sku, cents, })
  }

  total(region) {
    const goods = this.lines.reduce((sum, line) => sum + line.cents, 0)
    return goods + shippingFee(goods, region)
  }
}
