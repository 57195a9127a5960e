// Runs after the declarations are written. Some internal ones name Node's types or a bundled package, which a user of
// the library need not have. No public type depends on those parts, so the user's compiler is told not to check them.
import fs from "node:fs";

const folder = new URL("../dist/types/", import.meta.url);
const NEEDS_MORE = /\b(?:Buffer|NodeJS)\b|from "(?!\.|zod\/)/;

for (const name of fs.readdirSync(folder, { recursive: true, encoding: "utf8" })) {
  if (!name.endsWith(".d.ts")) continue;
  const file = new URL(name.replaceAll("\\", "/"), folder);
  const text = fs.readFileSync(file, "utf8");
  if (NEEDS_MORE.test(text)) fs.writeFileSync(file, `// @ts-nocheck\n${text}`);
}
