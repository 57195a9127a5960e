import type ts from "typescript-api";
import type { Domain, Struct, Type } from "../form.ts";
import { PRIMITIVE } from "./builder.ts";
import type { World } from "./context.ts";
import type { Module } from "./modules.ts";

/** Generic types can unfold without end. */
const MAX_PARTS = 120;

/** Reduces the checker's types to what the form says of a value. */
export class Types {
  private readonly reduced = new Map<ts.Type, Type | undefined>();
  /** Mapped types that leave out some fields of their structs, and the unions that hold one. */
  private readonly partial = new Set<ts.Type>();
  private readonly checked = new WeakMap<ts.Node, ts.Type>();

  constructor(private readonly world: World) {}

  /** The checker's own type of an expression or a declared name. */
  raw(node: ts.Node): ts.Type {
    let type = this.checked.get(node);
    if (!type) {
      type = this.world.checker.getTypeAtLocation(node);
      this.checked.set(node, type);
    }
    return type;
  }

  ofExpression(node: ts.Node, module: Module): Type | undefined {
    return this.of(this.raw(node), module);
  }

  ofDeclaration(name: ts.Node, module: Module): Type | undefined {
    return this.of(this.world.checker.getTypeAtLocation(name), module);
  }

  /** The values that a parameter can be given, if its written type allows only plain primitives. */
  domainOf(parameter: ts.ParameterDeclaration): Domain | undefined {
    const { ts, checker } = this.world;
    if (!parameter.type) return undefined;
    const type = checker.getTypeFromTypeNode(parameter.type);
    const domain: Domain = { constants: [], numbers: false, texts: false };
    // Without strictNullChecks, the checker drops these from a union.
    const isOptional = parameter.questionToken || parameter.initializer;
    if (isOptional || !checker.getNullableType(type, ts.TypeFlags.Null).isUnion())
      domain.constants.push(undefined, null);
    for (const each of type.isUnion() ? type.types : [type]) {
      if (each.isStringLiteral() || each.isNumberLiteral()) domain.constants.push(each.value);
      else if (each.flags & ts.TypeFlags.BooleanLiteral) domain.constants.push(checker.typeToString(each) === "true");
      else if (each.flags & ts.TypeFlags.Undefined) domain.constants.push(undefined);
      else if (each.flags & ts.TypeFlags.Null) domain.constants.push(null);
      else if (each.flags & ts.TypeFlags.Number) domain.numbers = true;
      else if (each.flags & ts.TypeFlags.String) domain.texts = true;
      else return undefined;
    }
    return domain;
  }

  /** The type that a literal's context expects. */
  expected(node: ts.Expression, module: Module): Type | undefined {
    const type = this.world.checker.getContextualType(node);
    const reduced = type && this.of(type, module);
    return reduced?.primitive ? undefined : reduced;
  }

  /** A field's declared type. What the checker narrows it to can be out of date after a call. */
  ofField(owner: ts.Type, name: string, module: Module): Type | undefined {
    const field = this.property(owner, name);
    return field && this.of(this.world.checker.getTypeOfSymbol(field), module);
  }

  property(owner: ts.Type, name: string): ts.Symbol | undefined {
    const { checker } = this.world;
    return checker.getPropertyOfType(
      checker.getApparentType(owner.isUnion() ? owner.getNonNullableType() : owner),
      name,
    );
  }

  of(type: ts.Type, module?: Module): Type | undefined {
    if (!this.reduced.has(type)) this.reduced.set(type, this.reduce(type));
    const reduced = this.reduced.get(type);
    // Nothing holds JavaScript to the types that are inferred for it.
    return reduced === PRIMITIVE && module?.isJavaScript ? undefined : reduced;
  }

  /** Whether every value of the type, null and undefined aside, has one of `flags`. */
  isAll(type: ts.Type, flags: ts.TypeFlags): boolean {
    const { TypeFlags } = this.world.ts;
    if (type.flags & flags) return true;
    if (type.isIntersection()) return type.types.some((each) => this.isAll(each, flags));
    if (type.isUnion()) {
      const present = type.types.filter((each) => !(each.flags & (TypeFlags.Null | TypeFlags.Undefined)));
      return present.length > 0 && present.every((each) => this.isAll(each, flags));
    }
    const bound = this.boundOf(type);
    return bound !== undefined && this.isAll(bound, flags);
  }

  isPrimitive(type: ts.Type): boolean {
    const { StringLike, NumberLike, BigIntLike, BooleanLike, ESSymbolLike } = this.world.ts.TypeFlags;
    return this.isAll(type, StringLike | NumberLike | BigIntLike | BooleanLike | ESSymbolLike);
  }

  isStandard(declaration: ts.Node): boolean {
    return this.world.opened.program.isSourceFileDefaultLibrary(declaration.getSourceFile());
  }

  /** Whether a mapped type lacks a field that is declared beside one that it has. */
  private leavesOut(type: ts.Type, field: ts.Symbol): boolean {
    const { members } = (field.declarations?.[0]?.parent ?? {}) as Partial<ts.InterfaceDeclaration>;
    return members?.some(({ name }) => name && "text" in name && !type.getProperty(name.text)) ?? true;
  }

  private boundOf(type: ts.Type): ts.Type | undefined {
    if (!(type.flags & this.world.ts.TypeFlags.InstantiableNonPrimitive)) return undefined;
    const bound = this.world.checker.getBaseConstraintOfType(type);
    return bound === type ? undefined : bound;
  }

  private reduce(type: ts.Type): Type | undefined {
    if (this.isPrimitive(type)) return PRIMITIVE;
    const structs = new Set<Struct>();
    const contains = new Set<Struct>();
    const inner = new Set<ts.Type>();
    this.sort(type, structs, inner, 0);
    let count = 0;
    for (const part of inner) if (count++ < MAX_PARTS) this.sort(part, contains, inner, 0);
    if (structs.size + contains.size === 0) return undefined;
    return {
      structs: structs.size > 0 ? [...structs] : undefined,
      contains: contains.size > 0 ? [...contains] : undefined,
      partly: [type, ...inner].some((each) => this.partial.has(each)) || undefined,
    };
  }

  /** Adds the structs that a value of the type is held as, and the types of what is inside it. */
  private sort(type: ts.Type, structs: Set<Struct>, inner: Set<ts.Type>, depth: number): void {
    const { ts, checker } = this.world;
    if (depth > 8) return;
    const same = type.isUnionOrIntersection() ? type.types : [this.boundOf(type)];
    for (const each of same) if (each) this.sort(each, structs, inner, depth + 1);
    if (same.some((each) => each && this.partial.has(each))) this.partial.add(type);
    if (!(type.flags & ts.TypeFlags.Object)) return;

    const { objectFlags } = type as ts.ObjectType;
    const symbol = type.getSymbol();
    const isClassItself = objectFlags & ts.ObjectFlags.Anonymous && symbol && symbol.flags & ts.SymbolFlags.Class;
    if (isClassItself) return;
    const own = this.world.structs.declaredBy(symbol?.declarations);
    for (const struct of own) structs.add(struct);
    if (objectFlags & ts.ObjectFlags.Reference) {
      const parts = checker.getTypeArguments(type as ts.TypeReference);
      const count = (type as ts.TypeReference).target.typeParameters?.length ?? 0;
      // A promise stands for the value that it resolves to.
      const isPromise = own.length === 0 && (symbol?.name === "Promise" || symbol?.name === "PromiseLike");
      if (isPromise && parts[0]) this.sort(parts[0], structs, inner, depth + 1);
      else for (const part of parts.slice(0, count)) inner.add(part);
      if (own.length === 0 || !(objectFlags & ts.ObjectFlags.Interface)) return;
    }
    if (own.length > 0) for (const part of type.aliasTypeArguments ?? []) inner.add(part);
    const isDescribed = own.length > 0 || !(objectFlags & (ts.ObjectFlags.Anonymous | ts.ObjectFlags.Mapped));
    const isCode = ts.SymbolFlags.Function | ts.SymbolFlags.Method | ts.SymbolFlags.ValueModule | ts.SymbolFlags.Enum;
    if (symbol && symbol.flags & isCode) return;
    if (!isDescribed || own.length > 0) for (const { type: part } of checker.getIndexInfosOfType(type)) inner.add(part);
    if (isDescribed) return;
    for (const field of checker.getPropertiesOfType(type).slice(0, MAX_PARTS)) {
      if (field.flags & ts.SymbolFlags.Method) continue;
      // `Partial<T>` and `Pick<T, K>` have the very fields of T.
      const owners = objectFlags & ts.ObjectFlags.Mapped ? this.world.structs.declaring(field) : [];
      for (const struct of owners) structs.add(struct);
      if (owners.length > 0 && !this.partial.has(type) && this.leavesOut(type, field)) this.partial.add(type);
      if (owners.length === 0 && inner.size < MAX_PARTS) inner.add(checker.getTypeOfSymbol(field));
    }
  }
}
