import type ts from "typescript-api";
import type { Location } from "../../../model/finding.ts";
import { excerpt } from "../../../model/wording.ts";
import type { Input, NotRunnable, Probe, Runnable } from "../../sampling/runnable.ts";
import { SUSPECT } from "../../sampling/runnable.ts";
import { heightsOf, innerShapes } from "../../sampling/shape.ts";
import { bindingName, bindingNamesIn, type FunctionNode, isFunctionWithBody } from "../names.ts";
import type { OpenedProgram, OwnFile } from "../opened.ts";
import { accessTo, holderOf, isInstanceMember, keyOfMember, member, Names } from "./access.ts";
import { type Branch, bodyOf, isDefensive, labelOf } from "./branches.ts";
import { decidersOf, descendantsOf } from "./deciders.ts";
import type { ProjectModules } from "./modules.ts";
import { type Reach, Reaches } from "./reach.ts";
import { Screen } from "./screen.ts";
import { Shapes } from "./shapes.ts";

const WORK = { function: 400, type: 30 };

export interface ListedFunction {
  binding: string;
  location: Location;
  promise: number;
  node: FunctionNode;
}

/** All that is needed to sample a function, short of running it. */
export interface Plan extends Omit<Runnable<string>, "run"> {
  reach: Reach;
  /** The mark of each probe. The first is the function's own entry. */
  marks: number[];
  /** Its declared overloads may allow fewer inputs than its parameters do. */
  isOverloaded: boolean;
  /** Every input has a declared type that says what it is. */
  hasSureTypes: boolean;
  /** Two functions, as source text: one makes the inputs, and the other calls with them. */
  scriptsFor(args: string[]): [make: string, call: string];
}

/** Reads a project's functions for sampling. */
export class Functions {
  private readonly reaches: Reaches;
  private readonly paths: Map<ts.SourceFile, string>;
  private readonly screen: Screen;
  private ownWork = 0;

  constructor(
    private readonly opened: OpenedProgram,
    private readonly modules: ProjectModules,
  ) {
    this.screen = new Screen(opened);
    this.reaches = new Reaches(opened);
    this.paths = new Map(opened.files.map(({ source, path }) => [source, path]));
  }

  /** Counted, in units of about a microsecond. */
  get work(): number {
    return this.ownWork + this.reaches.work;
  }

  listedIn(file: OwnFile): ListedFunction[] {
    const { ts } = this.opened;
    if (file.fault) return [];
    return [...bindingNamesIn(ts, file.source)].flatMap(([node, binding]) =>
      isFunctionWithBody(ts, node)
        ? [{ binding, node, location: locationOf(file, node), promise: this.promiseOf(node) }]
        : [],
    );
  }

  /** With little more than the syntax, since it is asked of every function. */
  private promiseOf(node: FunctionNode): number {
    const { ts } = this.opened;
    const { SyntaxKind } = ts;
    const givesNothing = node.type?.kind === SyntaxKind.VoidKeyword || ts.isConstructorDeclaration(node);
    if (node.parameters.length === 0 || givesNothing) return 0;
    const isVague = ({ type }: ts.ParameterDeclaration): boolean =>
      !type || [SyntaxKind.AnyKeyword, SyntaxKind.UnknownKeyword, SyntaxKind.FunctionType].includes(type.kind);
    if (node.typeParameters || node.parameters.some(isVague) || isInstanceMember(ts, node)) return 1;
    if (this.screen.suspects(node)) return SUSPECT;
    const body = node.getSourceFile().text.slice(node.body?.pos, node.end);
    return /\b(?:if|switch)\s*\(|\s\?\s/.test(body) && !/\bawait\b/.test(body) ? 3 : 2;
  }

  planFor(file: OwnFile, { node, binding }: ListedFunction): Plan | NotRunnable {
    const { ts, checker } = this.opened;
    const names = new Names();
    const owner = isInstanceMember(ts, node) ? (holderOf(ts, node).parent as ts.ClassLikeDeclaration) : undefined;
    const callee = this.calleeOf(file, node, binding, names);
    if (typeof callee !== "string") return callee;
    const pathOf = (declaration: ts.Node): string | undefined => this.paths.get(declaration.getSourceFile());
    const shapes = new Shapes(this.opened, { names, pathOf, usedKeys: () => this.reaches.of([node]).keys });
    const inputs = [
      ...(owner ? [{ name: undefined, shape: shapes.instanceOf(owner) }] : []),
      ...node.parameters.map((parameter) => this.inputFor(parameter, shapes)),
    ];
    this.ownWork += WORK.function + shapes.size * WORK.type;
    const heights = heightsOf(inputs.map(({ shape }) => shape));
    const missing = inputs.findIndex(({ shape }) => !heights.has(shape));
    // A branch for an option that cannot be made would seem unreachable.
    const isWhole = [...heights.keys()].every((shape) => innerShapes(shape).every((inner) => heights.has(inner)));
    if (missing >= 0) {
      const parameter = node.parameters[missing - Number(!!owner)];
      return { reason: `no value can be made for ${parameter ? quoted(parameter) : "`this`"}` };
    }
    const reach = this.reaches.of([node, ...shapes.classes]);
    const branches = this.branchesIn(file, node.body as ts.Node);
    const print = (args: string[]): string => {
      const list = ts.isGetAccessor(node) ? "" : `(${args.slice(Number(!!owner)).join(", ")})`;
      return `${owner ? args[0] : ""}${callee}${list}`;
    };
    const isRest = (index: number): boolean => index === inputs.length - 1 && !!node.parameters.at(-1)?.dotDotDotToken;
    const call = print(inputs.map((_, index) => `${isRest(index) ? "..." : ""}__inputs[${index}]`));
    const signature = checker.getSignatureFromDeclaration(node);
    const result = signature && checker.getAwaitedType(signature.getReturnType());
    const isOverloaded = this.isOverloaded(node);
    const numeric = ts.TypeFlags.NumberLike | ts.TypeFlags.BigIntLike | ts.TypeFlags.Any;
    return {
      inputs,
      reach,
      constants: reach.constants,
      probes: branches.map((branch) => this.probeFor(file, branch, branches)),
      marks: branches.map(({ mark }) => mark),
      everyMark: () => reach.declarations.flatMap((each) => this.marksIn(each)),
      isVoid: !!result && (result.flags & (ts.TypeFlags.Void | ts.TypeFlags.Undefined | ts.TypeFlags.Never)) !== 0,
      givesNoNumber: !!result && !(result.isUnion() ? result.types : [result]).some(({ flags }) => flags & numeric),
      isStateful: reach.isStateful,
      hasSureTypes: !shapes.isLoose && !shapes.isGuessed,
      isLoose: shapes.isLoose || !isWhole || reach.isPartial || isOverloaded,
      isOverloaded,
      deciders: decidersOf(ts, node).map((each) => node.parameters.indexOf(each) + Number(!!owner)),
      print,
      scriptsFor(args) {
        const made = `[${args.map((arg, index) => (isRest(index) ? arg.slice(3) : arg)).join(",")}]`;
        return [
          `()=>{${names.declarationsFor(made)}return ${made}}`,
          `(...__inputs)=>{${names.declarationsFor(call)}return ${call}}`,
        ];
      },
    };
  }

  /** What comes before the arguments, and after the receiver if there is one. */
  private calleeOf(file: OwnFile, node: FunctionNode, binding: string, names: Names): string | NotRunnable {
    const { ts } = this.opened;
    if (ts.isSetAccessor(node)) return { reason: "it is a setter" };
    if (node.parameters[0]?.name.getText() === "this") return { reason: "it declares its own `this`" };
    const holder = holderOf(ts, node) as ts.NamedDeclaration;
    const flags = ts.getCombinedModifierFlags(holder);
    const isHidden = (flags & ts.ModifierFlags.NonPublicAccessibilityModifier) !== 0;
    const key = keyOfMember(ts, holder);
    if (isInstanceMember(ts, node))
      return key === undefined ? { reason: "its name is private or computed" } : member(key, isHidden);
    const isConstructor = ts.isConstructorDeclaration(node);
    const access = accessTo(ts, isConstructor ? node.parent : node);
    if (!access) return { reason: "it cannot be called from its module's top level" };
    return (isConstructor ? "new " : "") + names.textOf(file.path, access, binding.split(".")[0] as string);
  }

  private isOverloaded(node: FunctionNode): boolean {
    const { ts, checker } = this.opened;
    const symbol = (node as { symbol?: ts.Symbol }).symbol;
    const holder = holderOf(ts, node);
    if (ts.isVariableDeclaration(holder) && holder.type)
      return checker.getTypeFromTypeNode(holder.type).getCallSignatures().length > 1;
    return (symbol?.declarations?.filter(({ kind }) => kind === node.kind).length ?? 0) > 1;
  }

  private inputFor(parameter: ts.ParameterDeclaration, shapes: Shapes): Input<string> {
    const { ts, checker } = this.opened;
    const { name } = parameter;
    const shape = shapes.ofParameter(parameter);
    if (ts.isIdentifier(name)) return { name: name.text, shape };
    const type = checker.getTypeAtLocation(parameter);
    if (!ts.isObjectBindingPattern(name) || !shapes.isStructure(type)) return { shape };
    const partNames = shapes.propertiesOf(type).map((property) => {
      const takers = name.elements.filter(
        (each) => !each.dotDotDotToken && (each.propertyName ?? each.name).getText() === property.name,
      );
      const [taker] = takers;
      // With two takers, or a computed key, a change might come by another name.
      const isAlone =
        takers.length === 1 && !name.elements.some(({ propertyName: key }) => key && !ts.isIdentifier(key));
      return taker && isAlone && ts.isIdentifier(taker.name) ? taker.name.text : undefined;
    });
    return { shape, partNames };
  }

  private marksIn(declaration: ts.Node): number[] {
    const file = this.modules.fileAt(this.paths.get(declaration.getSourceFile()) ?? "");
    return file ? this.branchesIn(file, declaration).map(({ mark }) => mark) : [];
  }

  private branchesIn(file: OwnFile, { pos, end }: ts.Node): Branch[] {
    return this.modules.instrumented(file).branches.filter((each) => each.node.pos >= pos && each.node.end <= end);
  }

  private probeFor(file: OwnFile, branch: Branch, all: Branch[]): Probe {
    const { ts } = this.opened;
    const location = locationOf(file, branch.node);
    const parent = branch.parent && all.includes(branch.parent) ? all.indexOf(branch.parent) : undefined;
    if (branch.kind === "entry" || branch.kind === "operand") return { location, label: "", parent, weight: "silent" };
    const calleeIn = (code: readonly ts.Node[]): string | undefined => this.firstCalleeIn(code);
    return {
      location,
      parent,
      label: labelOf(ts, branch),
      weight: isDefensive(ts, branch) ? "routine" : undefined,
      // Few probes become cards, and this needs the checker.
      get callee() {
        return calleeIn(bodyOf(branch));
      },
    };
  }

  private firstCalleeIn(code: readonly ts.Node[]): string | undefined {
    const { ts } = this.opened;
    const calls = descendantsOf(ts, code).filter((each) => ts.isCallExpression(each));
    for (const { expression } of calls.sort((a, b) => a.pos - b.pos)) {
      const declaration = this.reaches.declarationOf(
        ts.isPropertyAccessExpression(expression) ? expression.name : expression,
      );
      if (!declaration || !this.paths.has(declaration.getSourceFile())) continue;
      const name = bindingName(ts, (declaration as ts.VariableDeclaration).initializer ?? declaration);
      if (name !== undefined) return name;
    }
    return undefined;
  }
}

function quoted(parameter: ts.ParameterDeclaration): string {
  return `\`${excerpt(parameter.getText(), 60)}\``;
}

function locationOf({ path, source }: OwnFile, node: ts.Node): Location {
  return { file: path, line: source.getLineAndCharacterOfPosition(node.getStart(source)).line + 1 };
}
