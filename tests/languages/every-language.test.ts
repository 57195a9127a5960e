import { expect, test } from "vitest";
import { LANGUAGES, languageOf } from "../../src/languages/registry.ts";
import { differentMeaning, factsOf, sameMeaning } from "../support/languages.ts";
import { sampleProject } from "../support/samples.ts";

test.each([...new Set(LANGUAGES.map(({ id }) => id))])(
  "%s: a merge conflict or an open bracket is a syntax error",
  async (id) => {
    const [path, source] = Object.entries(sampleProject(id)).find(([file]) => languageOf(file)?.id === id);
    for (const damage of ["<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other\n", "broken( {\n"]) {
      expect((await factsOf(path, `${source}\n${damage}`)).errorLines, damage).not.toEqual([]);
    }
  },
);

sameMeaning("a.py", { "& binds tighter than ^": ["x = a ^ (b & m) ^ c", "x = a ^ b & m ^ c"] });
differentMeaning("a.py", {
  "^ in parentheses": ["x = (a ^ b) & m", "x = a ^ b & m"],
  "^ in parentheses, on the right": ["x = a & b ^ c", "x = a & (b ^ c)"],
});
sameMeaning("a.ts", {
  "an index signature in type arguments": [
    "const x = f<{ a: string; [k: string]: any }>();",
    "const x = f<{\n  a: string\n  [k: string]: any\n}>()",
  ],
  "a function named using": ["const x = f(using('a'))", 'const x = f(using("a"));'],
});

test("a character outside the basic plane parses wherever it falls in a long file", async () => {
  const items = "'😀',".repeat(3000);
  for (let shift = 0; shift < 5; shift++) {
    expect((await factsOf("a.rs", `${" ".repeat(shift)}const A: &[char] = &[${items}];`)).errorLines).toEqual([]);
  }
});
