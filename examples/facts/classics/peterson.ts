// Peterson's lock for two processes. Swap "raise" and "yield" in PROGRAM, and both can enter at once.
const PROGRAM = ["raise", "yield", "wait", "critical"] as const;

interface State {
  /** Each process's place in PROGRAM. */
  line: number[];
  wants: boolean[];
  turn: number;
}

export const init: State[] = [0, 1].map((turn) => ({ line: [0, 0], wants: [false, false], turn }));

const step = (me: number) => (s: State) => {
  const other = 1 - me;
  const line = s.line[me] ?? 0;
  const next = { ...s, line: s.line.with(me, (line + 1) % PROGRAM.length) };
  switch (PROGRAM[line]) {
    case "raise":
      return { ...next, wants: s.wants.with(me, true) };
    case "yield":
      return { ...next, turn: other };
    case "wait":
      return s.wants[other] && s.turn === other ? undefined : next;
    default:
      return { ...next, wants: s.wants.with(me, false) };
  }
};

export const actions = { "process 0": step(0), "process 1": step(1) };

export const invariants = {
  "mutual exclusion": (s: State) => !s.line.every((line) => PROGRAM[line] === "critical"),
};
