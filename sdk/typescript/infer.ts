/** A JSON Schema, draft 2020-12. */
export type Schema = boolean | object;

/**
 * The type of the values that fit a schema, which must be written in place or declared `as const`. Keywords that it
 * does not follow, such as `$ref`, leave the type wider than the schema and never narrower.
 */
export type Infer<S> = S extends false ? never : Literal<S> & Typed<S> & Alternatives<S> & Combined<S>;

type Literal<S> = S extends { const: infer Value }
  ? Value
  : S extends { enum: readonly (infer Value)[] }
    ? Value
    : unknown;

type Alternatives<S> = S extends { anyOf: readonly (infer Each)[] }
  ? Infer<Each>
  : S extends { oneOf: readonly (infer Each)[] }
    ? Infer<Each>
    : unknown;

type Combined<S> = S extends { allOf: readonly [infer First, ...infer Rest] }
  ? Infer<First> & Combined<{ allOf: Rest }>
  : unknown;

type Typed<S> = S extends { type: infer Names }
  ? Named<Names extends readonly (infer Name)[] ? Name : Names, S>
  : unknown;

interface Scalars {
  string: string;
  number: number;
  integer: number;
  boolean: boolean;
  null: null;
}

type Named<Name, S> = Name extends keyof Scalars
  ? Scalars[Name]
  : Name extends "array"
    ? ArrayOf<S>
    : Name extends "object"
      ? ObjectOf<S>
      : unknown;

type ArrayOf<S> = S extends { prefixItems: unknown }
  ? unknown[]
  : S extends { items: infer Item }
    ? Infer<Item>[]
    : unknown[];

/** A `required` list that is only known to be `string[]` promises no key in particular. */
type RequiredKeys<S> = S extends { required: readonly (infer Key extends string)[] }
  ? string extends Key
    ? never
    : Key
  : never;

type ObjectOf<S> = S extends { properties: infer Properties }
  ? Flat<
      { [Key in RequiredKeys<S>]: Key extends keyof Properties ? Infer<Properties[Key]> : unknown } & {
        -readonly [Key in Exclude<keyof Properties, RequiredKeys<S>>]?: Infer<Properties[Key]>;
      }
    >
  : S extends { additionalProperties: infer Value; patternProperties?: undefined }
    ? Record<string, Infer<Value>>
    : Record<string, unknown>;

/** Editors then show one object and not an intersection. */
type Flat<Value> = { [Key in keyof Value]: Value[Key] } & {};
