import { format, type OutputUnit, type Schema, type SchemaDraft, Validator } from "@cfworker/json-schema";
import { errorMessage } from "../model/errors.ts";
import type { Request } from "./protocol.ts";
import { isObject } from "./raw-json.ts";

const MAX_PROBLEMS = 5;

// In draft 2020-12, and under Yield, `format` only annotates. The validator has no switch for that.
for (const name of Object.keys(format)) delete format[name];

function draftOf(schema: unknown): SchemaDraft {
  const uri = isObject(schema) ? String(schema.$schema) : "";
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

function schemaOf(request: Request): unknown {
  if (request.kind !== "ask_user" || (request.output_schema ?? null) !== null) return request.output_schema ?? true;
  // A program without an SDK may give options and no schema. They bind all the same.
  const values = request.payload.options?.map(({ value }) => value) ?? [];
  const value = values.length > 0 ? { enum: values } : { type: "string" };
  return { type: "object", required: ["value"], properties: { value } };
}

/** Why a value does not answer a request, naming the fields. Undefined if it does. */
export function misfit(request: Request, value: unknown): string | undefined {
  const schema = schemaOf(request);
  if (typeof schema !== "boolean" && !isObject(schema)) return "The skill's schema is not a JSON Schema.";
  try {
    const { valid, errors } = new Validator(schema as Schema, draftOf(schema), false).validate(value);
    return valid ? undefined : innermost(errors).slice(0, MAX_PROBLEMS).map(describe).join(" ");
  } catch (error) {
    return `The skill's schema cannot be used: ${errorMessage(error).split("\n")[0]}`;
  }
}
