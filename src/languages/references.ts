import { remembered } from "../model/memo.ts";
import type { Local, NamePath, ReferenceSyntax } from "./language.ts";
import type { SyntaxNode } from "./syntax.ts";

/** First names of a reference that no source can spell. */
export const SELF = "<self>";
export const SUPER = "<super>";
/** A value whose type is not known. */
export const UNKNOWN = "<unknown>";

const LONGEST_KEYWORD = 12;

/** One use of a dotted name. */
export interface ReferenceSite {
  path: NamePath;
  /** Where each name of `path` is spelled, or -1 for one that was inferred, such as a local's type. */
  offsets: number[];
  start: number;
  isCall: boolean;
}

interface Scope {
  type: string;
  parent: Scope | undefined;
  locals: Map<string, Local[]> | undefined;
}

/** Every use of a name that may be a symbol, in source order. `skipped` holds declared names and import statements. */
export function findReferences(
  root: SyntaxNode,
  syntax: ReferenceSyntax,
  skipped: ReadonlySet<SyntaxNode>,
): ReferenceSite[] {
  return new ReferenceFinder(syntax, skipped).run(root);
}

/** All that a language says about one node type, so that a node costs one look-up. */
interface TypeRules {
  isIdentifier: boolean;
  isScope: boolean;
  member: ReferenceSyntax["members"][string] | undefined;
  call: ReferenceSyntax["calls"][string] | undefined;
  declares: ReferenceSyntax["declares"][string] | undefined;
  transparent: ReferenceSyntax["calls"][string] | undefined;
}

const rulesBySyntax = new Map<ReferenceSyntax, Map<string, TypeRules>>();

function rulesByType({ identifiers, scopes, members, calls, declares, transparent = {} }: ReferenceSyntax) {
  const types = [...identifiers, ...scopes, ...[members, calls, declares, transparent].flatMap(Object.keys)];
  const rulesOf = (type: string): TypeRules => ({
    isIdentifier: identifiers.has(type),
    isScope: scopes.has(type),
    member: members[type],
    call: calls[type],
    declares: declares[type],
    transparent: transparent[type],
  });
  return new Map(types.map((type) => [type, rulesOf(type)]));
}

interface FoundSite extends ReferenceSite {
  scope: Scope | undefined;
}

class ReferenceFinder {
  private readonly found: FoundSite[] = [];
  private readonly callees = new Set<SyntaxNode>();
  private readonly declared = new Set<SyntaxNode>();
  private readonly rules: ReadonlyMap<string, TypeRules>;

  constructor(
    private readonly syntax: ReferenceSyntax,
    private readonly skipped: ReadonlySet<SyntaxNode>,
  ) {
    this.rules = remembered(rulesBySyntax, syntax, () => rulesByType(syntax));
  }

  run(root: SyntaxNode): ReferenceSite[] {
    this.visit(root, undefined);
    // Locals are applied after the walk, because one may be declared below its first use.
    return this.found.filter(throughLocals).sort((a, b) => a.start - b.start);
  }

  private visit(node: SyntaxNode, outer: Scope | undefined): void {
    if (!node.named || this.skipped.has(node)) return;
    const { type, children } = node;
    const rules = this.rules.get(type);
    let scope = outer;
    if (rules && children.length === 0) {
      if (rules.isIdentifier && !this.declared.has(node) && !this.syntax.isLabel?.(node)) this.record(node, outer);
    } else if (rules) {
      if (outer && rules.declares) for (const local of rules.declares(node)) this.declare(local, outer);
      const callee = rules.call?.(node);
      if (callee) this.callees.add(callee === node ? node : this.unwrap(callee));
      if (rules.member) {
        this.record(node, outer);
        return;
      }
      if (rules.isScope) scope = { type, parent: outer, locals: undefined };
    }
    for (let index = 0; index < children.length; index++) {
      const child = children[index] as SyntaxNode;
      if (child.named) this.visit(child, scope);
    }
  }

  private declare(local: Local, nearest: Scope): void {
    let scope = nearest;
    while (local.hoistTo && !local.hoistTo.has(scope.type) && scope.parent) scope = scope.parent;
    scope.locals ??= new Map();
    const name = local.name.text;
    const earlier = scope.locals.get(name);
    if (earlier) earlier.push(local);
    else scope.locals.set(name, [local]);
    this.declared.add(local.name);
  }

  private unwrap(wrapper: SyntaxNode): SyntaxNode {
    const inner = this.rules.get(wrapper.type)?.transparent?.(wrapper);
    return inner ? this.unwrap(inner) : wrapper;
  }

  private record(node: SyntaxNode, scope: Scope | undefined): void {
    const site: FoundSite = {
      path: NO_PATH,
      offsets: NO_OFFSETS,
      start: node.start,
      isCall: this.callees.has(node),
      scope,
    };
    this.readPath(node, site, scope, true);
    const { path } = site;
    if (path.length > 1 || (path.length === 1 && !path[0]?.startsWith("<"))) this.found.push(site);
  }

  /** Appends the names that `node` spells, and visits whatever else is inside it. */
  private readPath(node: SyntaxNode, site: ReferenceSite, scope: Scope | undefined, isWhole: boolean): void {
    const rules = this.rules.get(node.type);
    const keyword = this.keywordFor(node);
    if (keyword || (node.children.length === 0 && rules?.isIdentifier)) {
      append(site, keyword ?? node.text, keyword ? -1 : node.start);
      return;
    }

    const inner = rules?.transparent?.(node);
    // A call that is also a member access (`a.b()` in Java) yields a value, not the method.
    const access = isWhole || !rules?.call ? rules?.member?.(node) : undefined;
    if (inner) {
      this.readPath(inner, site, scope, false);
      this.visitOthers(node, scope, inner);
    } else if (access) {
      if (access.object) this.readPath(access.object, site, scope, false);
      if (access.name && !this.skipped.has(access.name)) this.readName(access.name, site, scope);
      this.visitOthers(node, scope, access.object, access.name);
    } else {
      for (const name of this.syntax.typeOf?.(node) ?? [UNKNOWN]) append(site, name, -1);
      this.visit(node, scope);
    }
  }

  private keywordFor(node: SyntaxNode): string | undefined {
    if (node.end - node.start > LONGEST_KEYWORD) return undefined;
    if (this.syntax.self?.includes(node.text)) return SELF;
    return this.syntax.super?.includes(node.text) ? SUPER : undefined;
  }

  /** The part after the dot, which may be a longer path itself: `a::b::c` nests to the right in C++. */
  private readName(name: SyntaxNode, site: ReferenceSite, scope: Scope | undefined): void {
    if (name.children.length > 0) this.readPath(name, site, scope, false);
    else append(site, name.text, name.start);
  }

  private visitOthers(node: SyntaxNode, scope: Scope | undefined, first?: SyntaxNode, second?: SyntaxNode): void {
    const { children } = node;
    for (let index = 0; index < children.length; index++) {
      const child = children[index] as SyntaxNode;
      if (child.named && child !== first && child !== second) this.visit(child, scope);
    }
  }
}

const NO_PATH: NamePath = [];
const NO_OFFSETS: number[] = [];

/** Most paths have one or two names, and an array that is pushed to takes room for seventeen. */
function append(site: ReferenceSite, name: string, offset: number): void {
  const { path, offsets } = site;
  if (path.length > 1) {
    path.push(name);
    offsets.push(offset);
    return;
  }
  site.path = path.length === 0 ? [name] : [path[0] as string, name];
  site.offsets = path.length === 0 ? [offset] : [offsets[0] as number, offset];
}

/** Replaces a leading local by its type. False for a bare local, which refers to no symbol. */
function throughLocals(site: FoundSite): boolean {
  const local = localAt(site.path[0] as string, site.start, site.scope);
  if (!local) return true;
  if (site.path.length === 1) return false;
  const type = local.self ? [SELF] : (local.type ?? [UNKNOWN]);
  if (type.length === 1) {
    site.path[0] = type[0] as string;
    site.offsets[0] = -1;
  } else {
    site.path.splice(0, 1, ...type);
    site.offsets.splice(0, 1, ...type.map(() => -1));
  }
  return true;
}

/** Of the visible locals of that name in the nearest scope, the last one declared before `offset`, or else the first. */
function localAt(name: string, offset: number, innermost: Scope | undefined): Local | undefined {
  for (let scope = innermost; scope; scope = scope.parent) {
    const locals = scope.locals?.get(name);
    let first: Local | undefined;
    for (let index = (locals?.length ?? 0) - 1; index >= 0; index--) {
      const local = locals?.[index] as Local;
      if ((local.from ?? 0) > offset) continue;
      if (local.name.start <= offset) return local;
      first = local;
    }
    if (first) return first;
  }
  return undefined;
}

/** The names that a node spells, such as a base class. Undefined if it is anything but a dotted name. */
export function namePathOf(node: SyntaxNode | undefined, syntax: ReferenceSyntax): NamePath | undefined {
  if (!node) return undefined;
  if (node.children.length === 0) return syntax.identifiers.has(node.type) ? [node.text] : undefined;
  const inner = syntax.transparent?.[node.type]?.(node);
  if (inner) return namePathOf(inner, syntax);
  const access = syntax.members[node.type]?.(node);
  if (!access?.name) return undefined;
  const head = access.object ? namePathOf(access.object, syntax) : [];
  const tail = access.name.children.length === 0 ? [access.name.text] : namePathOf(access.name, syntax);
  return head && tail && [...head, ...tail];
}
