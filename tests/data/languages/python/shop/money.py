import enum
import sys

TAX_RATE = 0.20
SYMBOLS = {"EUR": "\N{EURO SIGN}", "USD": "$", "JPY": "\u00a5"}

type Cents = int


class Rounding(enum.Enum):
    DOWN = 0x0
    NEAREST = 0x1


class Priced:
    """Anything that has a price."""

    def net(self) -> Cents:
        raise NotImplementedError

    @property
    def gross(self) -> Cents:
        return with_tax(self.net())


def with_tax(net: Cents, /, *, rounding: Rounding | None = None) -> Cents:
    """Adds the tax to a net price."""
    gross = net * (1 + TAX_RATE)
    match rounding:
        case Rounding.DOWN | None:
            return int(gross)
        case _:
            return round(gross)


if sys.platform == "win32":
    LINE_END = b"\r\n"
else:
    LINE_END = b"\n"
