import { remembered } from "../../../model/memo.ts";
import type * as form from "../../form.ts";
import { PREDEF, TRUEUP_IO } from "../builtin/names.ts";
import type { Constructor, Package, Type, TypeDefinition } from "../core.ts";
import { PRIMITIVE } from "./builder.ts";

const PRIMITIVES = new Set(["Int", "Float64", "String", "Char", "Bool"]);

/** The form's view of the program's types. Each constructor is a struct, except those of the built-in packages. */
export class Types {
  private readonly structs = new Map<Constructor, form.Struct>();
  private readonly held = new Map<Constructor | TypeDefinition, form.Type>();

  /** A package comes after those that it imports. */
  declare({ types }: Package): form.Struct[] {
    const constructors = types.flatMap((type) => type.constructors);
    for (const made of constructors)
      this.structs.set(made, { name: made.name, line: made.at.line, fields: [], nominal: true });
    return constructors.map((made) => {
      const struct = this.structs.get(made) as form.Struct;
      struct.fields = made.fields.map(({ name, at, type }) => ({ name, line: at.line, type: this.of(type) }));
      return struct;
    });
  }

  /** Of a value that is known to have been made by this constructor. */
  madeBy(made: Constructor): form.Type | undefined {
    const struct = this.structs.get(made);
    return struct && remembered(this.held, made, () => ({ structs: [struct] }));
  }

  of(type: Type | undefined): form.Type | undefined {
    if (!type) return undefined;
    const own = type.kind === "named" ? this.named(type.definition) : undefined;
    const parts = type.kind === "function" ? [...type.params, type.result] : type.args;
    const inside = parts
      .map((part) => this.of(part))
      .flatMap((part) => [...(part?.structs ?? []), ...(part?.contains ?? [])]);
    return inside.length === 0 ? own : { ...own, contains: [...new Set(inside)] };
  }

  private named(definition: TypeDefinition): form.Type | undefined {
    if (definition.package === PREDEF) return PRIMITIVES.has(definition.name) ? PRIMITIVE : undefined;
    if (definition.package === TRUEUP_IO || definition.form === "external") return undefined;
    return remembered(this.held, definition, () => ({
      structs: definition.constructors.flatMap((made) => this.structs.get(made) ?? []),
    }));
  }
}
