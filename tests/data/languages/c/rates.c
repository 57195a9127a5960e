static const double RATE = 1.50e-2;

/* Postage in cents. */
#if defined(FLAT_RATE)
static int fee(int grams) { return 5; }
#else
static int fee(int grams) {
  switch (grams >> 10) {
  case 0:
    return (int)(grams * RATE) + 2;
  default:
    return 0x9;
  }
}
#endif
