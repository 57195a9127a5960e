import { isStandIn } from "./unavailable.ts";

const MOST_PARTS = 2000;
const MOST_DEPTH = 12;
const LONGEST_TEXT = 4000;
const PLAIN_KEY = /^[A-Za-z_$][\w$]*$/;
const { stringify } = JSON;

/**
 * Writes values as text, so that different texts mean different values: key order, the sign of zero and an error's
 * stack are left out. It runs no getter.
 */
export class Describer {
  /** Set once something was left out, so that equal texts no longer mean equal values. */
  isOpaque = false;
  private parts = 0;
  private readonly path: object[] = [];

  describe(value: unknown): string {
    switch (typeof value) {
      case "string":
        return value.length > LONGEST_TEXT
          ? this.opaque(`${stringify(value.slice(0, LONGEST_TEXT))}…`)
          : stringify(value);
      case "bigint":
        return `${value}n`;
      case "function":
        return this.opaque("[Function]");
      case "symbol":
        return this.opaque(value.toString());
      case "object":
        return value === null ? "null" : this.nested(value);
      default:
        return String(value);
    }
  }

  private opaque(text: string): string {
    this.isOpaque = true;
    return text;
  }

  private nested(value: object): string {
    if (this.path.includes(value)) return this.opaque("[Circular]");
    if (this.path.length >= MOST_DEPTH || this.parts > MOST_PARTS) return this.opaque("…");
    this.path.push(value);
    const text = this.object(value);
    this.path.pop();
    return text;
  }

  private object(value: object): string {
    if (Array.isArray(value)) return `[${this.items(value)}]`;
    if (value instanceof Map) return `new Map([${this.items(value)}])`;
    if (value instanceof Set) return `new Set([${this.items(value)}])`;
    if (value instanceof Date) return `new Date(${value.getTime()})`;
    if (value instanceof RegExp) return String(value);
    const prototype = Object.getPrototypeOf(value);
    if (prototype === null || prototype === Object.prototype) return this.fields(value, Reflect.ownKeys(value));
    const maker = Object.getOwnPropertyDescriptor(prototype, "constructor")?.value;
    const name = typeof maker === "function" && !isStandIn(maker) ? String(maker.name) : "Object";
    if (value instanceof Error) return this.error(value, name);
    if (ArrayBuffer.isView(value) && !(value instanceof DataView))
      return `new ${name}([${this.items(value as Uint8Array)}])`;
    if (hidesState(prototype)) this.isOpaque = true;
    return `${name} ${this.fields(value, Reflect.ownKeys(value))}`;
  }

  private error(error: Error, name: string): string {
    const keys = Object.keys(error).filter((key) => !["name", "message", "stack"].includes(key));
    return `${name}(${this.describe(error.message)})${keys.length > 0 ? ` ${this.fields(error, keys)}` : ""}`;
  }

  private items(values: Iterable<unknown>): string {
    const texts: string[] = [];
    for (const item of values) {
      if (this.parts++ > MOST_PARTS) return this.opaque([...texts, "…"].join(", "));
      texts.push(this.describe(item));
    }
    return texts.join(", ");
  }

  private fields(value: object, keys: (string | symbol)[]): string {
    const named = keys.map((key) => ({ key, name: String(key) })).sort((a, b) => (a.name < b.name ? -1 : 1));
    this.parts += named.length;
    if (named.length > MOST_PARTS) return this.opaque("{ … }");
    const texts = named.map(({ key, name }) => {
      const field = Object.getOwnPropertyDescriptor(value, key);
      const text = field && "value" in field ? this.describe(field.value) : this.opaque("[Getter]");
      return `${PLAIN_KEY.test(name) ? name : stringify(name)}: ${text}`;
    });
    return texts.length > 0 ? `{ ${texts.join(", ")} }` : "{}";
  }
}

/** Built-in objects and classes with `#private` fields hold more than their properties show. */
function hidesState(prototype: object | null): boolean {
  if (prototype === null || prototype === Object.prototype) return false;
  const maker = Object.getOwnPropertyDescriptor(prototype, "constructor")?.value;
  if (typeof maker !== "function" || /#\w|\[native code\]/.test(Function.prototype.toString.call(maker))) return true;
  return hidesState(Object.getPrototypeOf(prototype));
}
