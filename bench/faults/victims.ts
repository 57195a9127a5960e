// The commands that get killed, and what the workspace must hold afterwards.
import { join } from "node:path";
import { remove } from "../support/folders.ts";
import type { Random } from "../support/random.ts";
import { type JudgedLink, linksIn, pathOf, trueup } from "../support/trueup.ts";
import { createProject, type Unit } from "./project.ts";

const SHARED_UNITS = 5;
const INTENTS = ["int:first", "int:second", "int:third"];
/** The only task of its plan, so that ticking it also moves the plan's file, with its links. */
const TASK = "task:release/1";

export interface Workspace {
  root: string;
  units: Unit[];
  /** The links that a command has acknowledged. */
  links: { from: string; unit: Unit }[];
}

export interface Step {
  args: string[];
  /** The unit whose links are in `state` until the command takes effect. */
  pending?: { unit: Unit; state: JudgedLink["state"] };
  /** Whether the command has taken effect in full. Throws on a state that is neither before nor after. */
  tookEffect(links: readonly JudgedLink[]): boolean | Promise<boolean>;
  /** Called once the command has succeeded. */
  settle?(): unknown;
}

/** Has room for three new links for each of `size` units. */
export async function createWorkspace(size: number): Promise<Workspace> {
  const { root, units } = await createProject(size + SHARED_UNITS);
  await trueup(root, "init");
  for (const id of INTENTS) await trueup(root, "intent", id.replace("int:", ""), "-s", "Each unit scales its values.");
  await trueup(root, "plan", "release", "--task", "Scale the values");
  const workspace: Workspace = { root, units, links: [] };
  // The same units for each belief, so that saving a rename writes several files.
  const linked = units.slice(0, SHARED_UNITS);
  for (const from of [...INTENTS, TASK]) {
    await trueup(root, "link", from, ...linked.map(({ id }) => id));
    workspace.links.push(...linked.map((unit) => ({ from, unit })));
  }
  return workspace;
}

function areClean(links: readonly JudgedLink[], unit: Unit): boolean {
  return links.every(({ to, state }) => pathOf(to) !== unit.path || (state === "clean" && to === unit.id));
}

/** Each gives its command something to write. */
export const VICTIMS: Record<string, (workspace: Workspace, random: Random) => Step | Promise<Step>> = {
  link({ units, links }, random) {
    const pairs = INTENTS.flatMap((from) => units.map((unit) => ({ from, unit })));
    const { from, unit } = random.pick(
      pairs.filter((pair) => !links.some((link) => link.from === pair.from && link.unit === pair.unit)),
    );
    return {
      args: ["link", from, unit.id],
      tookEffect: (found) => found.some((link) => link.from === from && link.to === unit.id),
      settle: () => links.push({ from, unit }),
    };
  },

  confirm({ links }, random) {
    const { unit } = random.pick(links);
    unit.edit();
    return {
      args: ["confirm", "--path", unit.path],
      pending: { unit, state: "changed" },
      tookEffect: (found) => areClean(found, unit),
    };
  },

  build({ root, links }, random) {
    const { unit } = random.pick(links);
    unit.rename();
    if (random.fraction() < 0.5) remove(join(root, ".trueup", ".local"));
    return { args: ["build"], pending: { unit, state: "renamed" }, tookEffect: (found) => areClean(found, unit) };
  },

  "task done": ({ root }) => ({
    args: ["task", "done", TASK],
    async tookEffect() {
      const { plans } = await trueup<{ plans: { tasks: { done: boolean }[] }[] }>(root, "task", "list", "--all");
      const [task, ...others] = plans.flatMap(({ tasks }) => tasks);
      if (!task || others.length > 0) throw new Error(`${TASK} is ${task ? "listed twice" : "lost"}.`);
      return task.done;
    },
    settle: () => trueup(root, "task", "reopen", TASK),
  }),
};

/** Whether the step took effect. Throws if the workspace does not open, or an acknowledged link is lost or harmed. */
export async function inspect({ root, links }: Workspace, { pending, tookEffect }: Step): Promise<boolean> {
  const found = await linksIn(root);
  for (const { from, unit } of links) {
    const [link, ...copies] = found.filter((each) => each.from === from && pathOf(each.to) === unit.path);
    if (!link || copies.length > 0) throw new Error(`${from} to ${unit.id} is ${link ? "listed twice" : "lost"}.`);
    if (link.state !== "clean" && !(unit === pending?.unit && link.state === pending.state))
      throw new Error(`${from} to ${unit.id} is ${link.state}.`);
  }
  return tookEffect(found);
}
