from dataclasses import dataclass, field

from . import money
from .money import Cents, Priced


@dataclass(slots=True)
class Cart(Priced):
    """What a customer means to buy."""

    LIMIT = 1 << 6

    owner: str
    prices: list[Cents] = field(default_factory=list)

    def add(self, *prices: Cents) -> None:
        # A full cart refuses all of them.
        if (count := len(self.prices) + len(prices)) > self.LIMIT:
            raise ValueError(f"{count:>3} items are too many for {self.owner!r}")
        self.prices += [price for price in prices if price > 0]

    def net(self) -> Cents:
        return sum(self.prices[:])


async def checkout(cart: Cart, gateway, retries=(1,)) -> str:
    try:
        async with gateway.session() as session:
            await session.charge(money.with_tax(cart.net()), key=lambda: cart.owner)
    except (TimeoutError, OSError) as error:
        raise RuntimeError(r"no reply from \\gateway") from error
    return f"{money.SYMBOLS['EUR']}{cart.gross / 1e2:.2f}"
