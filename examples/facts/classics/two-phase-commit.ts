// Gray and Lamport's two-phase commit. With three resource managers it has 288 states.
const MANAGERS = [0, 1, 2];

interface State {
  managers: ("working" | "prepared" | "committed" | "aborted")[];
  coordinator: "waiting" | "committed" | "aborted";
  /** The managers that the coordinator has heard from. */
  heard: Set<number>;
  /** Every message ever sent. One may be received late, twice or never. */
  messages: Set<string>;
}

export const init: State[] = [
  { managers: MANAGERS.map(() => "working"), coordinator: "waiting", heard: new Set(), messages: new Set() },
];

// Each action gets a copy of the state, and may change it in place.
const actionsOf = (manager: number) => [
  {
    name: `manager ${manager} prepares`,
    when: (s: State) => s.managers[manager] === "working",
    next(s: State) {
      s.managers[manager] = "prepared";
      s.messages.add(`prepared ${manager}`);
    },
  },
  {
    name: `manager ${manager} gives up`,
    when: (s: State) => s.managers[manager] === "working",
    next: (s: State) => ({ ...s, managers: s.managers.with(manager, "aborted") }),
  },
  {
    name: `manager ${manager} is told to commit`,
    when: (s: State) => s.messages.has("commit"),
    next: (s: State) => ({ ...s, managers: s.managers.with(manager, "committed") }),
  },
  {
    name: `manager ${manager} is told to abort`,
    when: (s: State) => s.messages.has("abort"),
    next: (s: State) => ({ ...s, managers: s.managers.with(manager, "aborted") }),
  },
  {
    name: `coordinator hears from ${manager}`,
    when: (s: State) => s.coordinator === "waiting" && s.messages.has(`prepared ${manager}`),
    next: (s: State) => ({ ...s, heard: s.heard.add(manager) }),
  },
];

export const actions = [
  ...MANAGERS.flatMap(actionsOf),
  {
    name: "coordinator commits",
    when: (s: State) => s.coordinator === "waiting" && s.heard.size === MANAGERS.length,
    next: (s: State) => ({ ...s, coordinator: "committed", messages: s.messages.add("commit") }),
  },
  {
    name: "coordinator aborts",
    when: (s: State) => s.coordinator === "waiting",
    next: (s: State) => ({ ...s, coordinator: "aborted", messages: s.messages.add("abort") }),
  },
];

export const invariants = {
  "managers agree": (s: State) => !(s.managers.includes("committed") && s.managers.includes("aborted")),
};
