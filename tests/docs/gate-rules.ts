/** docs/check-rules.md is made from this, and ids.test.ts compares it with the source. */
export const GATE_RULES: Record<string, Record<string, string>> = {
  "Any part": {
    "not-judged": "Something could not run. `couldNotRun` holds the [error's code](errors.md).",
    "reason-missing":
      "`check.requireReason` is set, and a change on [the reviewer's list](check.md#the-list-for-the-reviewer) has no reason.",
    "unknown-key": "A belief file or the baseline has a key that is not read, and looks meant to be.",
  },
  Links: {
    changed: "The meaning of the linked code may differ.",
    reworded: "The governing text changed after the link was made.",
    gone: "The linked code was deleted, or cannot be told apart from other code.",
    indirect: "A function or constant that the linked code uses changed.",
    renamed: "The same body is under another name or in another file.",
  },
  "Belief files": {
    "duplicate-id": "Two files have one id.",
    "duplicate-task": "Two tasks of a plan have one number.",
    "orphan-link": "A link belongs to a task that its plan does not have.",
    "supersession-cycle": "A belief is superseded by something that it supersedes.",
    "unknown-belief": "A belief refers to one that does not exist.",
    "unknown-scenario": "A scenario has links, but is not recorded.",
    "unread-file": "A file in the workspace looks meant to be judged, and is not read.",
    "unread-task": "A line of a plan looks like a task, and is not read as one.",
    "outside-front-matter": "A key such as `links` stands in the text, where nothing in it is judged.",
  },
  Evidence: {
    "unknown-evidence": "Evidence names something that is not there.",
    "no-evidence": "A belief declares its evidence sufficient, but names none.",
    "unversioned-evidence": "A file names evidence without `version: 2`, so an earlier release would skip it.",
    evidence: "A skill requires a belief's evidence, and it is missing or does not hold.",
  },
  Facts: {
    refuted: "A standing claim is false.",
    "not-provable": "A standing claim can be neither proved nor refuted.",
    "claim-renamed": "A standing claim holds of code that was moved or renamed. It does not fail.",
    "flow-divergence": "The code departs from a declared flow.",
    "flow-not-provable": "A declared flow can be neither proved nor refuted.",
    "invariant-violated": "A spec reaches a state that breaks an invariant.",
    "invariant-inconclusive": "The search for such a state met a bound.",
    "spec-fault": "A spec itself fails.",
  },
  Agent: {
    "needs-live-diff": "A prompt, a tool or the model changed since the scenario was recorded.",
    "partly-checked": "A later prompt is not in the first request, so an edit to it would not show.",
    "not-replayed": "A scenario's linked code changed, and its baseline cannot be replayed.",
    "replay-differs": "The agent no longer makes the recorded requests.",
    diverged: "A live re-drive differs from the record, by [the agent rules](agent-rules.md).",
  },
};
