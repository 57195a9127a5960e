import fs from "node:fs";
import { join } from "node:path";
import { Ajv2020 } from "ajv/dist/2020.js";
import { expect } from "vitest";
import { PROJECT } from "../../support/repo.ts";

const FOLDER = join(PROJECT, "sdk/schemas");

// Not the supervisor's own validator, so that the published schemas are known to work elsewhere.
const ajv = new Ajv2020({
  allowUnionTypes: true,
  schemas: fs.readdirSync(FOLDER).map((file) => JSON.parse(fs.readFileSync(join(FOLDER, file), "utf8"))),
});

export function misfits(schema: string, value: unknown) {
  return ajv.validate(`${schema}.schema.json`, value) ? [] : [ajv.errorsText()];
}

export function expectToFit(schema: string, value: unknown) {
  expect(misfits(schema, value), `${schema}: ${JSON.stringify(value).slice(0, 500)}`).toEqual([]);
}

export function jsonLines(path: string) {
  const lines = fs.readFileSync(path, "utf8").split("\n");
  return lines.filter(Boolean).map((line) => JSON.parse(line));
}
