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

type Handlers<Result> = Map<string, (node: SyntaxNode) => Result>;

class ReferenceFinder {
  private readonly found: { site: ReferenceSite; scope: Scope | undefined }[] = [];
  private readonly callees = new Set<SyntaxNode>();
  private readonly declared = new Set<SyntaxNode>();
  private readonly members;
  private readonly calls;
  private readonly declares;
  private readonly transparent: Handlers<SyntaxNode | undefined>;

  constructor(
    private readonly syntax: ReferenceSyntax,
    private readonly skipped: ReadonlySet<SyntaxNode>,
  ) {
    this.members = new Map(Object.entries(syntax.members));
    this.calls = new Map(Object.entries(syntax.calls));
    this.declares = new Map(Object.entries(syntax.declares));
    this.transparent = new Map(Object.entries(syntax.transparent ?? {}));
  }

  run(root: SyntaxNode): ReferenceSite[] {
    this.visit(root, undefined);
    // Locals are applied after the walk, because one may be declared below its first use.
    const sites: ReferenceSite[] = [];
    for (const { site, scope } of this.found) if (throughLocals(site, scope)) sites.push(site);
    return sites.sort((a, b) => a.start - b.start);
  }

  private visit(node: SyntaxNode, outer: Scope | undefined): void {
    if (!node.named || this.skipped.has(node)) return;
    const { type } = node;
    if (node.children.length === 0) {
      if (!this.syntax.identifiers.has(type) || this.declared.has(node) || this.syntax.isLabel?.(node)) return;
      this.record(node, outer);
      return;
    }
    const locals = outer && this.declares.get(type)?.(node);
    if (outer && locals) for (const local of locals) this.declare(local, outer);
    const callee = this.calls.get(type)?.(node);
    if (callee) this.callees.add(callee === node ? node : this.unwrap(callee));
    if (this.members.has(type)) {
      this.record(node, outer);
      return;
    }
    const scope = this.syntax.scopes.has(type) ? { type, parent: outer, locals: undefined } : outer;
    for (const child of node.children) if (child.named) this.visit(child, scope);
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
    const inner = this.transparent.get(wrapper.type)?.(wrapper);
    return inner ? this.unwrap(inner) : wrapper;
  }

  private record(node: SyntaxNode, scope: Scope | undefined): void {
    const site: ReferenceSite = { path: [], offsets: [], start: node.start, isCall: this.callees.has(node) };
    this.readPath(node, site, scope, true);
    const [head] = site.path;
    if (site.path.length > 1 || (head !== undefined && !head.startsWith("<"))) this.found.push({ site, scope });
  }

  /** Appends the names that `node` spells, and visits whatever else is inside it. */
  private readPath(node: SyntaxNode, site: ReferenceSite, scope: Scope | undefined, isWhole: boolean): void {
    const push = (name: string, offset = -1): void => {
      site.path.push(name);
      site.offsets.push(offset);
    };
    const keyword = this.keywordFor(node);
    if (keyword || (node.children.length === 0 && this.syntax.identifiers.has(node.type))) {
      push(keyword ?? node.text, keyword ? -1 : node.start);
      return;
    }

    const inner = this.transparent.get(node.type)?.(node);
    // A call that is also a member access (`a.b()` in Java) yields a value, not the method.
    const access = isWhole || !this.calls.has(node.type) ? this.members.get(node.type)?.(node) : undefined;
    if (inner) {
      this.readPath(inner, site, scope, false);
      this.visitOthers(node, scope, inner);
    } else if (access) {
      if (access.object) this.readPath(access.object, site, scope, false);
      if (access.name && !this.skipped.has(access.name)) this.readName(access.name, site, scope);
      this.visitOthers(node, scope, access.object, access.name);
    } else {
      for (const name of this.syntax.typeOf?.(node) ?? [UNKNOWN]) push(name);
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
    if (name.children.length > 0) {
      this.readPath(name, site, scope, false);
      return;
    }
    site.path.push(name.text);
    site.offsets.push(name.start);
  }

  private visitOthers(node: SyntaxNode, scope: Scope | undefined, first?: SyntaxNode, second?: SyntaxNode): void {
    for (const child of node.children) if (child !== first && child !== second) this.visit(child, scope);
  }
}

/** Replaces a leading local by its type. A bare local, which refers to no symbol, gives undefined. */
function throughLocals(site: ReferenceSite, scope: Scope | undefined): ReferenceSite | undefined {
  const local = localAt(site.path[0] as string, site.start, scope);
  if (!local) return site;
  if (site.path.length === 1) return undefined;
  const type = local.self ? [SELF] : (local.type ?? [UNKNOWN]);
  site.path.splice(0, 1, ...type);
  site.offsets.splice(0, 1, ...type.map(() => -1));
  return site;
}

function localAt(name: string, offset: number, innermost: Scope | undefined): Local | undefined {
  for (let scope = innermost; scope; scope = scope.parent) {
    const visible = scope.locals?.get(name)?.filter((local) => (local.from ?? 0) <= offset);
    if (visible?.length) return visible.findLast((local) => local.name.start <= offset) ?? visible[0];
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
