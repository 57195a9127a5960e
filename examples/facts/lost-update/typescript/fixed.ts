import { twoHandlers } from "./handlers.ts";
import { saveIfUnchanged } from "./stock.ts";

export const { init, actions, invariants } = twoHandlers(saveIfUnchanged);
