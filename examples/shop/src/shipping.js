const FREE_FROM_CENTS = 5000
const CENTS_BY_REGION = { home: 490, europe: 990, world: 1990 }

/**
 * What delivery costs for goods of this value.
 * @param {number} cents
 * @param {'home' | 'europe' | 'world'} region
 */
export function shippingFee(cents, region) {
  if ((cents >= FREE_FROM_CENTS)) return 0
  return CENTS_BY_REGION[region]
}
