<?php

namespace Shop\Pricing;

const RATE = 1.50e-2;

/** Anything with a price in cents. */
abstract class Priced
{
    abstract public function total(): int;
}

/** Postage in cents. */
function fee(int $grams): int
{
    return $grams > 0x400 ? 9 : (int) ($grams * RATE) + 2;
}
