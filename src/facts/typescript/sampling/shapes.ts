import type ts from "typescript-api";
import { compareText } from "../../../model/order.ts";
import { literal, type Shape } from "../../sampling/shape.ts";
import type { OpenedProgram } from "../opened.ts";
import { accessTo, member, type Names, propertyKey } from "./access.ts";
import { isAmbient } from "./instrument.ts";
import { shapeFromUsage } from "./usage.ts";
import {
  builtInShape,
  type Code,
  dictionaryOf,
  listOf,
  NONE,
  NUMBER,
  objectLiteral,
  recordOf,
  TEXT,
  UNDEFINED,
  untypedShape,
} from "./values.ts";

const MOST_TYPES = 300;
const DEEPEST = 10;
const MOST_PROPERTIES = 60;

/** Turns the types of one function's inputs into shapes whose values are source text. */
export class Shapes {
  /** Set once a type said too little for its values to be like real ones. */
  isLoose = false;
  /** Set once a parameter had no type. */
  isGuessed = false;
  /** The classes of which instances are made. */
  readonly classes: ts.ClassLikeDeclaration[] = [];
  private readonly known = new Map<ts.Type, Code>();
  private readonly structures = new Set<ts.Type>();
  private depth = 0;
  private untyped: Code | undefined;

  constructor(
    private readonly opened: OpenedProgram,
    private readonly context: { names: Names; pathOf(node: ts.Node): string | undefined; usedKeys(): string[] },
  ) {}

  get size(): number {
    return this.known.size;
  }

  of(type: ts.Type): Code {
    const known = this.known.get(type);
    if (known) return known;
    if (this.depth > DEEPEST || this.known.size > MOST_TYPES) return this.loose(NONE);
    // Filled in afterwards, so that a recursive type finds itself.
    const shape = { kind: "choice", options: [] } as Code;
    this.known.set(type, shape);
    this.depth++;
    const made = this.made(type);
    this.depth--;
    return Object.assign(shape, made === shape ? NONE : { ...made });
  }

  ofParameter(parameter: ts.ParameterDeclaration): Code {
    const { checker } = this.opened;
    const type = checker.getTypeAtLocation(parameter);
    const isUntyped = !parameter.type && (type as { intrinsicName?: string }).intrinsicName === "any";
    const inferred = isUntyped ? shapeFromUsage(this.opened, parameter) : undefined;
    this.isGuessed ||= isUntyped;
    const shape = inferred ?? this.of(type);
    if (parameter.dotDotDotToken) {
      const isList = checker.isArrayType(type) || checker.isTupleType(type);
      return recordOf([isList ? shape : listOf(NONE, "[]")], ([list]) => `...${list}`);
    }
    return parameter.initializer && !this.opened.ts.isObjectBindingPattern(parameter.name)
      ? { kind: "choice", options: [UNDEFINED, shape] }
      : shape;
  }

  /** Whether its shape is a record of its properties. */
  isStructure(type: ts.Type): boolean {
    return this.structures.has(type);
  }

  /** In the order of a record's parts. */
  propertiesOf(type: ts.Type): ts.Symbol[] {
    const properties = this.opened.checker.getPropertiesOfType(type);
    // A mapped type lists them in the order in which the checker met their names, which other files affect.
    const isDeclared = properties.every(({ valueDeclaration }) => valueDeclaration);
    return isDeclared ? properties : properties.toSorted((a, b) => compareText(a.name, b.name));
  }

  instanceOf(declaration: ts.ClassLikeDeclaration): Code {
    const { ts, checker } = this.opened;
    const maker = this.textFor(declaration);
    const symbol = checker.getTypeAtLocation(declaration).symbol;
    const [signature] = checker.getTypeOfSymbol(symbol).getConstructSignatures();
    const made = signature?.declaration;
    const hidden = ts.ModifierFlags.Abstract | ts.ModifierFlags.NonPublicAccessibilityModifier;
    const isHidden = [declaration, made].some((each) => each && ts.getCombinedModifierFlags(each) & hidden);
    if (!maker || !signature || isHidden) return NONE;
    this.classes.push(declaration);
    const parts = signature.parameters.map((parameter) => {
      const written = parameter.valueDeclaration;
      if (!written || !ts.isParameter(written)) return NONE;
      // An inherited constructor's types are written in terms of the parent's type parameters.
      const isAsWritten = made?.parent === declaration || written.dotDotDotToken;
      return isAsWritten ? this.ofParameter(written) : this.of(checker.getTypeOfSymbol(parameter));
    });
    return recordOf(parts, (args) => `new ${maker}(${args.join(", ")})`);
  }

  private loose(shape: Code): Code {
    this.isLoose = true;
    return shape;
  }

  private textFor(declaration: ts.Declaration): string | undefined {
    const { ts } = this.opened;
    const path = this.context.pathOf(declaration);
    const access = path !== undefined && !isAmbient(ts, declaration) && accessTo(ts, declaration);
    return access ? this.context.names.textOf(path, access, "Default") : undefined;
  }

  private made(type: ts.Type): Code {
    const { ts, checker } = this.opened;
    const { TypeFlags } = ts;
    const { flags } = type;
    if (flags & (TypeFlags.Any | TypeFlags.Unknown)) {
      // A type that could not be resolved also reads as `any`, but not every value is one of its own.
      if ((type as { intrinsicName?: string }).intrinsicName === "error" || type.aliasSymbol) return NONE;
      this.untyped ??= untypedShape(this.context.usedKeys());
      return this.loose(this.untyped);
    }
    if (flags & (TypeFlags.Undefined | TypeFlags.Void)) return UNDEFINED;
    if (flags & (TypeFlags.Null | TypeFlags.BooleanLiteral)) return literal(checker.typeToString(type));
    if (type.isUnion()) return this.union(type);
    if (type.isLiteral()) return literal(this.literalText(type));
    if (flags & TypeFlags.Number) return NUMBER;
    if (flags & TypeFlags.String) return TEXT;
    if (flags & TypeFlags.BigInt) return { kind: "integer", build: (value) => `${value}n` };
    if (flags & TypeFlags.ESSymbol) return literal('Symbol("a")');
    if (flags & TypeFlags.NonPrimitive) return this.loose(literal("{}"));
    if (flags & TypeFlags.TemplateLiteral) return this.template(type as ts.TemplateLiteralType);
    if (flags & TypeFlags.TypeParameter) return this.typeParameter(type);
    if (type.isIntersection()) {
      // A brand, as in `string & { __brand: "Id" }`, adds nothing at run time.
      const plain = type.types.find((part) => part.flags & (TypeFlags.StringLike | TypeFlags.NumberLike));
      if (plain) return this.alias(plain);
      const isStructural = (part: ts.Type): boolean => !!(part.flags & TypeFlags.Object) && !this.isNominal(part);
      return type.types.every(isStructural) ? this.structure(type) : NONE;
    }
    return flags & TypeFlags.Object ? this.object(type as ts.ObjectType) : NONE;
  }

  /** The other type's shape may not be filled in yet, so it is wrapped and not copied. */
  private alias(type: ts.Type): Code {
    return { kind: "choice", options: [this.of(type)] };
  }

  private typeParameter(type: ts.Type): Code {
    const { ts, checker } = this.opened;
    const declaration = type.symbol?.declarations?.[0];
    if (declaration && ts.isClassLike(declaration)) return this.instanceOf(declaration);
    if (!declaration || !ts.isTypeParameterDeclaration(declaration)) return NONE;
    if (declaration.constraint) return this.alias(checker.getTypeFromTypeNode(declaration.constraint));
    return { kind: "choice", options: [NUMBER, TEXT] };
  }

  /** Sorted by what they are, since the checker's own order depends on which files it has seen. */
  private union(type: ts.UnionType): Code {
    const { ts, checker } = this.opened;
    const keyed = type.types.map((option) => {
      const isAbsent = option.flags & (ts.TypeFlags.Undefined | ts.TypeFlags.Null);
      const place = String(option.symbol?.declarations?.[0]?.pos ?? "").padStart(9, "0");
      const text = option.isLiteral() ? JSON.stringify(option.value) : place > "000000000" ? "" : undefined;
      const isGeneric = option.flags & ts.TypeFlags.Object && (option as ts.TypeReference).target !== undefined;
      const name = text === undefined || isGeneric ? checker.typeToString(option) : text;
      return { option, key: `${isAbsent ? 0 : 1}${place}${name}` };
    });
    const options = keyed.sort((a, b) => compareText(a.key, b.key)).map(({ option }) => this.of(option));
    return { kind: "choice", options };
  }

  private literalText({ value, symbol }: ts.LiteralType): string {
    const { ts } = this.opened;
    const declaration = symbol?.valueDeclaration;
    const owner = declaration && ts.isEnumMember(declaration) && this.textFor(declaration.parent);
    if (owner) return owner + member(symbol.name);
    return typeof value === "object" ? `${value.negative ? "-" : ""}${value.base10Value}n` : JSON.stringify(value);
  }

  private template({ texts, types }: ts.TemplateLiteralType): Code {
    const { TypeFlags } = this.opened.ts;
    const whole: Shape<string> = { kind: "integer", build: (value) => `"${value}"` };
    const parts = types.map(({ flags }) => (flags & TypeFlags.String ? TEXT : flags & TypeFlags.Number ? whole : NONE));
    return recordOf(parts, (holes) =>
      JSON.stringify(texts.map((text, at) => text + JSON.parse(holes[at] ?? '""')).join("")),
    );
  }

  /** Whether an object with the same properties would not do in its place. */
  private isNominal(type: ts.Type): boolean {
    const { ts, program } = this.opened;
    if (!type.symbol) return true;
    if (type.symbol.flags & ts.SymbolFlags.Class) return true;
    const isStandard = type.symbol.declarations?.some((each) =>
      program.isSourceFileDefaultLibrary(each.getSourceFile()),
    );
    return !!isStandard && !!(type.symbol.flags & ts.SymbolFlags.Interface);
  }

  private object(type: ts.ObjectType): Code {
    const { ts, checker } = this.opened;
    const isReference = type.objectFlags & ts.ObjectFlags.Reference;
    const typeArguments = isReference ? checker.getTypeArguments(type as ts.TypeReference) : [];
    if (checker.isTupleType(type)) {
      const { minLength, fixedLength, elementFlags } = (type as ts.TupleTypeReference).target;
      if (minLength > fixedLength || elementFlags.some((flags) => flags & ts.ElementFlags.Variadic)) return NONE;
      const parts = typeArguments.slice(0, fixedLength).map((item) => this.of(item));
      return recordOf(parts, (items) => `[${items.join(", ")}]`);
    }
    if (!type.symbol) return checker.getPropertiesOfType(type).length === 0 ? this.loose(literal("{}")) : NONE;
    if (!this.isNominal(type)) return this.structure(type);
    const declaration = type.symbol.valueDeclaration;
    if (!declaration || !ts.isClassLike(declaration))
      return builtInShape(type.symbol.name, (index) => (typeArguments[index] ? this.of(typeArguments[index]) : NONE));
    const isInstance = type.getConstructSignatures().length === 0 && (type.isClass() || isReference);
    const count = declaration.typeParameters?.length ?? 0;
    const isAsDeclared = (each: ts.Type, at: number): boolean =>
      !!(each.flags & ts.TypeFlags.Any) || each.symbol?.declarations?.[0] === declaration.typeParameters?.[at];
    return isInstance && typeArguments.slice(0, count).every(isAsDeclared) ? this.instanceOf(declaration) : NONE;
  }

  private structure(type: ts.Type): Code {
    const { ts, checker } = this.opened;
    const properties = this.propertiesOf(type);
    const calls = type.getCallSignatures();
    if (type.getConstructSignatures().length > 0 || properties.length > MOST_PROPERTIES) return NONE;
    if (calls.length > 0)
      return calls.length === 1 && properties.length === 0 ? this.callback(calls[0] as ts.Signature) : NONE;
    if (checker.isArrayLikeType(type)) return NONE;
    if (properties.length === 0) return this.dictionary(type);
    this.structures.add(type);
    const isOptional = ({ flags }: ts.Symbol): boolean => (flags & ts.SymbolFlags.Optional) !== 0;
    const parts = properties.map((property) => {
      // Symbols and private names are spelt with these prefixes, and an object literal cannot have them.
      if (/^__[@#]/.test(property.escapedName as string)) return isOptional(property) ? UNDEFINED : NONE;
      return this.of(checker.getTypeOfSymbol(property));
    });
    return recordOf(parts, (values) => {
      const fields = properties.flatMap((property, index) =>
        isOptional(property) && values[index] === "undefined"
          ? []
          : [`${propertyKey(property.name)}: ${values[index]}`],
      );
      return objectLiteral(fields);
    });
  }

  private dictionary(type: ts.Type): Code {
    const { ts, checker } = this.opened;
    const [index] = checker.getIndexInfosOfType(type);
    if (!index) return (type as ts.ObjectType).objectFlags & ts.ObjectFlags.Mapped ? NONE : this.loose(literal("{}"));
    const value = this.of(index.type);
    if (index.keyType.flags & ts.TypeFlags.String) return dictionaryOf(value, this.context.usedKeys());
    const entry = recordOf([this.of(index.keyType), value], ([key, item]) => `[${key}]: ${item}`);
    return { kind: "list", item: entry, build: objectLiteral };
  }

  /** It always gives one value, where a real one might give several. */
  private callback(signature: ts.Signature): Code {
    const result = signature.getReturnType();
    if (result.flags & this.opened.ts.TypeFlags.Void) return literal("() => {}");
    if (signature.typeParameters || this.opened.checker.getTypePredicateOfSignature(signature)) return NONE;
    return this.loose(
      recordOf([this.of(result)], ([value]) => `() => ${value?.startsWith("{") ? `(${value})` : value}`),
    );
  }
}
