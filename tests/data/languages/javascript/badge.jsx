import createCart, { labels } from "./cart.js";

const Count = ({ value }) => <b className="count">{labels.of(value)}</b>;

/** Shows how full a cart is. */
export function Badge({ name, ...rest }) {
  const cart = createCart(name);
  return (
    <a href="/cart?view=full&sort=price" {...rest}>
      Bits & pieces: <Count value={cart?.size ?? 0} />{" "}
      {cart && <>&hellip;</>}
    </a>
  );
}
