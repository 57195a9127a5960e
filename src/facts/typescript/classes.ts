import type ts from "typescript-api";
import type { Entry, Expr, Fn, Key, Variable } from "../form.ts";
import { Builder, type Held, newFunction } from "./builder.ts";
import { at, type Context, endLineOf, hasModifier } from "./context.ts";
import { lowerExpression } from "./expressions.ts";
import { homeOf, lowerFunction, type Membership } from "./functions.ts";
import { memberKey } from "./keys.ts";
import { errorEntries, isErrorClass } from "./library/errors.ts";
import { iterationEntries, lowerMethod } from "./members.ts";
import { lowerIdentifier, outsideName } from "./references.ts";
import { declareBody, hoistedVariables, Scope } from "./scope.ts";
import { lowerStatements } from "./statements.ts";

/** `declared` is the variable that a class declaration gives its value to. */
export function lowerClass(outer: Context, node: ts.ClassLikeDeclaration, declared?: Variable): Expr {
  return new ClassLowering(outer, node, declared).lower();
}

class ClassLowering {
  private readonly cx: Context;
  private readonly b: Builder;
  private readonly variable: Variable;
  private readonly parent?: Held;
  /** It extends one of the standard errors, whose constructor is modelled so that instances do not escape. */
  private readonly isError: boolean;
  private readonly decorators: ts.Decorator[];

  constructor(
    outer: Context,
    private readonly node: ts.ClassLikeDeclaration,
    declared: Variable | undefined,
  ) {
    const { ts } = outer;
    this.b = at(outer, node.name ?? node);
    this.variable = declared ?? this.b.temporary();
    this.cx = { ...outer, scope: new Scope(outer.scope), jump: undefined };
    if (node.name) this.cx.scope.names.set(node.name.text, { kind: "variable", variable: this.variable });
    const base = node.heritageClauses?.find(({ token }) => token === ts.SyntaxKind.ExtendsKeyword)?.types[0]
      ?.expression;
    this.isError = base !== undefined && isErrorClass(outsideName(outer, base));
    if (base && !this.isError) this.parent = this.b.hold(lowerExpression(outer, base));
    const parameters = node.members.flatMap((member) => (ts.isFunctionLike(member) ? [...member.parameters] : []));
    this.decorators = [node, ...node.members, ...parameters].flatMap((each) =>
      ts.canHaveDecorators(each) ? (ts.getDecorators(each) ?? []) : [],
    );
  }

  lower(): Expr {
    const { cx, b, node, variable } = this;
    const { ts } = cx;
    const [struct] = cx.world.structs.declaredBy([node]);
    const self = struct && { structs: [struct] };
    const members: Entry[] = [];
    const statics: Entry[] = [];
    for (const member of node.members) {
      if (!(ts.isMethodDeclaration(member) || ts.isAccessor(member)) || !member.body) continue;
      if (this.isStatic(member)) statics.push(lowerMethod(cx, member, { inherited: (here) => this.parentIn(here) }));
      else members.push(lowerMethod(cx, member, { self, inherited: (here) => this.prototypeIn(here) }));
    }
    members.push(...iterationEntries(b, members), ...(this.isError ? this.errorText(members) : []));
    const construct = this.lowerConstructor({ self, inherited: (here) => this.prototypeIn(here) });
    const parent = this.parent?.();
    b.step(b.declare(variable, { op: "class", construct, parent, members, statics, struct, line: b.line }));
    for (const member of node.members) this.initialiseStatic(member);
    if (this.decorators.length > 0) {
      if (struct) struct.exposed = true;
      this.decorate();
    }
    return b.done(b.read(variable));
  }

  private isStatic(member: ts.Node): boolean {
    return hasModifier(member, this.cx.ts.SyntaxKind.StaticKeyword);
  }

  private parentIn(b: Builder): Expr {
    return this.parent ? { ...this.parent(), line: b.line } : b.unseen("Object");
  }

  private prototypeIn(b: Builder): Expr {
    return b.get(this.parentIn(b), "prototype");
  }

  /** The `toString` that an error inherits. */
  private errorText(members: readonly Entry[]): Entry[] {
    if (members.some((member) => "key" in member && member.key === "toString")) return [];
    const value = this.b.closure((inner, fn) => {
      const receiver = inner.temporary();
      fn.receiver = receiver;
      return inner.compute("concat", ...["name", "message"].map((key) => inner.get(inner.read(receiver), key)));
    });
    return [{ key: "toString", value }];
  }

  private lowerConstructor(membership: Membership): Fn {
    const { cx, node } = this;
    const written = node.members.filter(cx.ts.isConstructorDeclaration).find(({ body }) => body);
    const isDerived = this.parent !== undefined || this.isError;
    let inside: Context = cx;
    let isInitialised = false;
    const constructParent: Membership["constructParent"] = (b, call) => {
      const self = (): Expr => inside.home.self(b);
      if (!this.isError) b.step({ op: "call", callee: this.parentIn(b), receiver: self(), ...call, line: b.line });
      else for (const { key, value } of errorEntries(b, call)) b.step(b.set(self(), key, value));
      // A second `super(…)`, on another path, runs the same initialisers.
      for (const step of isInitialised ? [b.escape("super", [self()])] : this.initialisers(inside, written))
        b.step(step);
      isInitialised = true;
      return b.done(self());
    };
    const prologue = (inner: Context): Expr[] => {
      inside = inner;
      inner.home.self(this.b);
      return isDerived ? [] : this.initialisers(inner, written);
    };
    const fn = written
      ? lowerFunction(cx, written, { ...membership, prologue, constructParent })
      : newFunction(this.b.line, endLineOf(node, cx.module.file.source));
    fn.role = "constructor";
    if (written) return fn;
    const b = new Builder(fn, fn.line);
    const steps = prologue({ ...cx, fn, home: homeOf(fn, membership) });
    if (isDerived) steps.push(constructParent(b, { args: [b.parameter(true)()], spreadFrom: 0 }));
    fn.body = b.block([...steps, b.literal()]);
    return fn;
  }

  private initialisers(inside: Context, written: ts.ConstructorDeclaration | undefined): Expr[] {
    const { ts } = inside;
    const store = (node: ts.Node, key: Key, value: Expr): Expr => {
      const b = at(inside, node);
      return b.set(inside.home.self(b), key, value);
    };
    const properties = (written?.parameters ?? []).flatMap((each) =>
      written && ts.isParameterPropertyDeclaration(each, written)
        ? [store(each.name, each.name.text, lowerIdentifier(inside, each.name))]
        : [],
    );
    // A field's initialiser does not see the constructor's parameters.
    const cx = { ...inside, scope: this.cx.scope };
    const fields = this.node.members.flatMap((each) =>
      ts.isPropertyDeclaration(each) && each.initializer && !this.isStatic(each)
        ? [store(each.name, memberKey(cx, each.name), lowerExpression(cx, each.initializer))]
        : [],
    );
    const b = new Builder(inside.fn, this.b.line);
    const decorated = this.decorators.length > 0 ? [b.escape("a decorator", [inside.home.self(b)])] : [];
    return [...properties, ...fields, ...decorated];
  }

  private initialiseStatic(member: ts.ClassElement): void {
    const { ts } = this.cx;
    const self = (b: Builder): Expr => b.read(this.variable);
    const cx: Context = { ...this.cx, home: { self, inherited: (b) => this.parentIn(b) } };
    const b = at(cx, member);
    if (ts.isPropertyDeclaration(member) && member.initializer && this.isStatic(member))
      this.b.step(b.set(self(b), memberKey(cx, member.name), lowerExpression(cx, member.initializer)));
    if (!ts.isClassStaticBlockDeclaration(member)) return;
    const inner = { ...cx, scope: new Scope(cx.scope) };
    declareBody(inner, member.body.statements);
    this.b.step(b.block([...hoistedVariables(ts, inner.scope, b), ...lowerStatements(inner, member.body.statements)]));
  }

  /** A decorator is given the class, and may replace it or the member that it is on. */
  private decorate(): void {
    const { cx, variable } = this;
    for (const { expression, parent } of this.decorators) {
      const b = at(cx, expression);
      const result = b.escape("a decorator", [lowerExpression(cx, expression), b.read(variable)]);
      if (parent === this.node) this.b.step(b.assign(variable, result));
      else if (cx.ts.isMethodDeclaration(parent) || cx.ts.isAccessor(parent)) {
        const holder = this.isStatic(parent) ? b.read(variable) : b.get(b.read(variable), "prototype");
        this.b.step(b.set(holder, memberKey(cx, parent.name), result));
      } else this.b.step(result);
    }
  }
}
