import { twoHandlers } from "./handlers.ts";
import { save } from "./stock.ts";

export const { init, actions, invariants } = twoHandlers(save);
