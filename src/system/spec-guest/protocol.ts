/** Where QuickJS says that a function starts, with its text. */
export interface FunctionSource {
  file?: string;
  line?: number;
  text: string;
}

export interface Declared {
  name: string;
  body: FunctionSource;
  guard?: FunctionSource;
}

export interface Opened {
  initial: string[];
  actions: Declared[];
  invariants: Declared[];
  bounds: { maxStates?: number; maxDepth?: number };
}

export interface Settings {
  file: string;
  initialNames: readonly string[];
  maxStateLength: number;
}

export interface Trouble {
  trouble: string;
}

export interface Visited {
  visits: { invariants: (boolean | Trouble)[]; actions: (string[] | Trouble)[] }[];
  /** How many classes and symbols the states have named so far. The sandbox must remember them. */
  named: number;
}

export type Suspicion = Trouble & { kind: "actions" | "invariants"; index: number };

/** What the guest script offers as `__spec`. Arguments and results cross as JSON. */
export interface SpecGuest {
  open(settings: Settings): Promise<Opened | { problem: string }>;
  /** `actions` and `invariants` are places in those that were opened. */
  visit(states: string[], invariants: readonly number[], actions: readonly number[]): Promise<Visited>;
  /** Audits so many more states. */
  audit(count: number): Promise<Suspicion | null>;
  replay(steps: readonly { action?: number; state: string }[], invariant: number): Promise<boolean>;
}
