import fs from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { type BuildOptions, type BuildResult, transform } from "esbuild";

/** Copies the TypeScript compiler, its declarations of the standard library and its licences to dist/typescript. */
export async function buildCompiler({ outdir = "dist" }: BuildOptions): Promise<BuildResult[]> {
  const from = dirname(createRequire(import.meta.url).resolve("typescript-api/package.json"));
  const read = (path: string): string => fs.readFileSync(join(from, path), "utf8");
  const to = join(outdir, "typescript");
  const marker = join(to, `${JSON.parse(read("package.json")).version}.version`);
  fs.rmSync(join(to, "compiled"), { recursive: true, force: true });
  if (fs.existsSync(marker)) return [];

  fs.rmSync(to, { recursive: true, force: true });
  fs.mkdirSync(to, { recursive: true });
  const { code } = await transform(read("lib/typescript.js"), { minify: true, target: "node20", lineLimit: 200 });
  fs.writeFileSync(join(to, "compiler.js"), code);
  for (const name of fs.readdirSync(join(from, "lib")).filter((each) => /^lib\..*d\.ts$/.test(each)))
    fs.writeFileSync(join(to, name), withoutDocComments(read(`lib/${name}`)));
  for (const name of ["LICENSE.txt", "ThirdPartyNoticeText.txt"]) fs.writeFileSync(join(to, name), read(name));
  fs.writeFileSync(marker, "");
  return [];
}

/** They are two thirds of the text that every run would scan. */
function withoutDocComments(declarations: string): string {
  return declarations.replace(/^[ \t]*\/\*\*[\s\S]*?\*\/\s*?\n/gm, (comment) =>
    comment.indexOf("*/") === comment.lastIndexOf("*/") ? "" : comment,
  );
}
