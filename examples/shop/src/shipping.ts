const FREE_FROM_CENTS = 5000

/** What delivery costs for goods of this value. */
export function shippingFee(cents: number) { return cents >= FREE_FROM_CENTS ? 0 : 490 }
