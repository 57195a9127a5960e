pub type Cents = u32;

/// Added to every net price.
pub const TAX_PERCENT: Cents = 0x14;

pub static CURRENCY: (char, &str) = ('€', r#"the "euro""#);

macro_rules! percent {
    ($rate:expr, of $amount:expr $(,)?) => {
        $amount * $rate / 1_00
    };
}

/// Anything that has a price.
pub trait Priced {
    fn net(&self) -> Cents;

    fn gross(&self) -> Cents {
        with_tax(self.net())
    }
}

pub(crate) fn with_tax(net: Cents) -> Cents {
    net + percent!(TAX_PERCENT, of net)
}

pub async fn dearest<'a, P>(items: impl Iterator<Item = &'a P>) -> Option<f64>
where
    P: Priced + ?Sized + 'a,
{
    let Some(most) = items.map(|item| item.gross()).max() else {
        return None;
    };
    Some(most as f64 / 1e2)
}
