// Fails when a folder of src/ imports one that it may not: npx tsx scripts/check-imports.ts
import fs from "node:fs";
import { violationsIn } from "./import-rules.ts";

const src = new URL("../src/", import.meta.url);
const files = fs.readdirSync(src, { recursive: true, encoding: "utf8" }).filter((file) => /\.tsx?$/.test(file));
const violations = files
  .map((file) => file.replaceAll("\\", "/"))
  .flatMap((file) => violationsIn(file, fs.readFileSync(new URL(file, src), "utf8")));
console.log(violations.join("\n") || `Import directions hold in ${files.length} files.`);
process.exitCode = violations.length > 0 ? 1 : 0;
