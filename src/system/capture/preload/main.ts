// Loaded into every Node process of an agent through NODE_OPTIONS. It points their HTTP at the proxy.
import { CAPTURE_VARIABLE } from "../address.ts";
import { captureHttp } from "./http.ts";
import { Router } from "./router.ts";
import { captureUndici } from "./undici.ts";

/** What these download on the way to starting the agent is not the agent's doing. */
const PACKAGE_MANAGER = /(?:^|[\\/])(?:np[mx](?:-cli)?|pnp[mx]|yarn(?:pkg|-[\d.]+)?|corepack)(?:\.[cm]?js)?$/;

const capture = process.env[CAPTURE_VARIABLE];
if (capture && !PACKAGE_MANAGER.test(process.argv[1] ?? "")) {
  const router = new Router(JSON.parse(capture));
  captureHttp(router);
  captureUndici(router);
}
