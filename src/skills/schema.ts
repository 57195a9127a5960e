import {
  dereference,
  format,
  type OutputUnit,
  type Schema,
  type SchemaDraft,
  schemaArrayKeyword,
  schemaKeyword,
  schemaMapKeyword,
  Validator,
} from "@cfworker/json-schema";
import { errorMessage } from "../model/errors.ts";
import { isJsonObject } from "../model/json.ts";
import type { Request } from "./protocol.ts";

const MAX_PROBLEMS = 5;
const TYPES: unknown[] = ["array", "boolean", "integer", "null", "number", "object", "string"];

// In draft 2020-12, and under Yield, `format` only annotates. The validator has no switch for that.
for (const name of Object.keys(format)) delete format[name];

function draftOf(schema: unknown): SchemaDraft {
  const uri = isJsonObject(schema) ? String(schema.$schema) : "";
  if (uri.includes("draft-04")) return "4";
  if (/draft-0[67]/.test(uri)) return "7";
  return uri.includes("2019-09") ? "2019-09" : "2020-12";
}

/** The validator also reports each schema that encloses a problem, which says nothing more. */
function innermost(errors: OutputUnit[]): OutputUnit[] {
  const enclosing = ["properties", "items", "prefixItems", "$ref", "allOf", "additionalProperties", "if"];
  const specific = errors.filter(({ keyword }) => !enclosing.includes(keyword));
  const explained = new Set(specific.filter(({ keyword }) => keyword !== "false").map((each) => each.instanceLocation));
  const kept = specific.filter(
    ({ keyword, instanceLocation: at }) =>
      keyword !== "false" || ![...explained].some((other) => `${other}/`.startsWith(`${at}/`)),
  );
  return kept.length > 0 ? kept : errors;
}

function describe({ instanceLocation, keyword, error }: OutputUnit): string {
  const field = decodeURIComponent(instanceLocation.slice("#/".length)).replaceAll("/", ".");
  const problem = keyword === "false" ? "It is not allowed." : error;
  return field === "" ? problem : `\`${field}\`: ${problem}`;
}

/** Yield, Python and Rust allow `\-` and `\_` in a pattern. The validator's Unicode mode needs them as character codes. */
function withPortablePatterns(schema: unknown): unknown {
  const coded = (escaped: string, sign: string): string =>
    /[ -#%-',:-=>@_`~-]/.test(sign) ? `\\x${sign.charCodeAt(0).toString(16)}` : escaped;
  return JSON.parse(JSON.stringify(schema), (key, value) =>
    key === "pattern" && typeof value === "string" ? value.replace(/\\(.)/g, coded) : value,
  );
}

function schemaOf(request: Request): unknown {
  if (request.kind !== "ask_user" || (request.output_schema ?? null) !== null)
    return withPortablePatterns(request.output_schema ?? true);
  // A program without an SDK may give options and no schema. They bind all the same.
  const values = request.payload.options?.map(({ value }) => value) ?? [];
  const value = values.length > 0 ? { enum: values } : { type: "string" };
  return { type: "object", required: ["value"], properties: { value } };
}

/** The validator finds these faults only when a value reaches them, or takes them for the value's. */
function requireUsable(schema: unknown, known: Record<string, unknown>): void {
  if (typeof schema === "boolean") return;
  if (!isJsonObject(schema)) throw new Error(`${JSON.stringify(schema)} is not a schema`);
  for (const type of [schema.type ?? []].flat())
    if (!TYPES.includes(type)) throw new Error(`the type ${JSON.stringify(type)} is not one of ${TYPES.join(", ")}`);
  for (const pattern of [schema.pattern ?? "", ...Object.keys(schema.patternProperties ?? {})])
    RegExp(String(pattern), "u");
  for (const keyword of ["required", "enum", "allOf", "anyOf", "oneOf", "prefixItems"])
    if (schema[keyword] !== undefined && !Array.isArray(schema[keyword]))
      throw new Error(`"${keyword}" must be a list`);
  if (schema.$ref && known[String(schema.__absolute_ref__)] === undefined)
    throw new Error(`the $ref ${JSON.stringify(schema.$ref)} leads nowhere`);
  for (const [keyword, value] of Object.entries(schema)) {
    const isMany = schemaMapKeyword[keyword] === true || (schemaArrayKeyword[keyword] === true && Array.isArray(value));
    if (isMany) for (const inner of Object.values(value ?? {})) requireUsable(inner, known);
    else if (schemaKeyword[keyword] === true) requireUsable(value, known);
  }
}

/** Why no answer could be checked against a request's schema. Undefined if one can. */
export function schemaProblem({ id, output_schema: schema }: Request): string | undefined {
  if (schema === undefined || schema === null) return undefined;
  try {
    const portable = withPortablePatterns(schema);
    requireUsable(portable, dereference(portable as Schema));
    return undefined;
  } catch (error) {
    return `The program's schema for "${id}" cannot be used: ${errorMessage(error).split("\n")[0]}.`;
  }
}

/** JSON.parse reads 1e999 as Infinity, which the validator takes for an integer. */
function isFiniteThroughout(value: unknown): boolean {
  if (typeof value === "number") return Number.isFinite(value);
  return typeof value !== "object" || value === null || Object.values(value).every(isFiniteThroughout);
}

/** The validator looks for a field with `in`, and so would find `constructor` in any object. */
function withoutPrototypes(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutPrototypes);
  if (!isJsonObject(value)) return value;
  const bare = Object.create(null);
  for (const [key, inner] of Object.entries(value)) bare[key] = withoutPrototypes(inner);
  return bare;
}

/** Why a value does not answer a request, naming the fields. Undefined if it does. */
export function misfit(request: Request, value: unknown): string | undefined {
  const schema = schemaOf(request);
  if (typeof schema !== "boolean" && !isJsonObject(schema)) return "The skill's schema is not a JSON Schema.";
  try {
    if (!isFiniteThroughout(value)) return "It holds a number that is too large to represent.";
    const { valid, errors } = new Validator(schema as Schema, draftOf(schema), false).validate(
      withoutPrototypes(value),
    );
    return valid ? undefined : innermost(errors).slice(0, MAX_PROBLEMS).map(describe).join(" ");
  } catch (error) {
    return `The skill's schema cannot be used: ${errorMessage(error).split("\n")[0]}`;
  }
}
