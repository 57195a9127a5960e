//! A small shop.

#[macro_use]
mod money;
pub mod cart;

pub use cart::Cart;

pub fn receipt(prices: &[u32]) -> Result<String, cart::Refusal> {
    let mut cart = Cart::new("guest");
    for &price in prices {
        cart.add(price)?;
    }
    Ok(format!("{cart}\t({} items)", prices.len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn adds_tax() {
        assert_eq!(receipt(&[100]).unwrap(), "guest: 120\t(1 items)");
    }
}
