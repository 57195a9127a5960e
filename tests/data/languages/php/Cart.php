<?php

declare(strict_types=1);

namespace Shop;

use Shop\Pricing\Priced;

require_once __DIR__ . '/Pricing/Priced.php';

enum Speed: int
{
    case Slow = 1;
    case Express = 4;
}

/** What a customer is about to buy. */
final class Cart extends Priced
{
    public const MAX_LINES = 1_000;

    public function __construct(private array $weights = array(), private ?Speed $speed = null) {}

    #[\Override]
    public function total(): int
    {
        if (count($this->weights) > self::MAX_LINES) throw new \LengthException("{$this->speed?->name} is full\n");
        return array_sum(array_map(fn($grams) => Pricing\fee(grams: $grams), $this->weights));
    }

    public function label(string $owner): string
    {
        [, $second] = $this->weights;
        return match ($this->speed) {
            Speed::Slow => 'it\'s slow',
            default => <<<TEXT
                express for $owner
                  $second grams
                TEXT,
        };
    }
}
