use std::fmt::{self, Display};

use crate::money::{Cents, Priced};

#[derive(Debug, Clone, PartialEq)]
pub enum Refusal {
    Full { limit: usize },
    Free(Cents),
}

/// What a customer means to buy.
#[derive(Debug, Default)]
pub struct Cart {
    owner: String,
    prices: Vec<Cents>,
}

impl Cart {
    pub const LIMIT: usize = 1 << 6;

    pub fn new(owner: &str) -> Self {
        Self {
            owner: owner.into(),
            ..Default::default()
        }
    }

    /// Refuses an item when the cart is full.
    pub fn add(&mut self, price: Cents) -> Result<(), Refusal> {
        match (price, self.prices.len()) {
            (0, _) => Err(Refusal::Free(price)),
            (1.., count) if count >= Self::LIMIT => Err(Refusal::Full { limit: Self::LIMIT }),
            _ => {
                self.prices.push(price);
                Ok(())
            }
        }
    }
}

impl Priced for Cart {
    fn net(&self) -> Cents {
        self.prices.iter().sum::<Cents>()
    }
}

impl Display for Cart {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.owner, self.gross())
    }
}
