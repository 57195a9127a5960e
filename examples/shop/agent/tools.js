import { shippingFee } from '../src/shipping.js'

export function quoteShipping({ cents, region }) {
  return { cents: shippingFee(cents, region) }
}
