export { type OpenedTypeScript, openTypeScript } from "./typescript/open.ts";
