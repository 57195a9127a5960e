import { Cart } from "./cart.js";

interface Props {
  cart?: Cart;
  onOpen(id: string): void;
}

const Count = ({ value }: { value: number }) => <b className="count">{value}</b>;

/** Shows how full a cart is. */
export default function Badge({ cart = new Cart("guest"), onOpen }: Props) {
  return (
    <button type="button" onClick={() => onOpen(cart.name)}>
      Bits & pieces: <Count value={cart.size} />{" "}
      {cart.size > 0 && <>&hellip;</>}
    </button>
  );
}
