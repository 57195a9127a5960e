import type { JsonPath } from "../../../hosts/formats/json-document.ts";
import type { HooksPart } from "../../../hosts/host.ts";
import { fieldsOf } from "../../../hosts/protocols/payload.ts";
import { readCommand, shellCommand, shellWords, type WiredCommand } from "../launcher.ts";
import { JsonFile } from "./json-file.ts";
import type { Site, Wiring } from "./wiring.ts";

interface Handler {
  event: string;
  path: JsonPath;
  /** What goes when it is removed: its group too, if it is alone there. */
  entry: JsonPath;
  /** Undefined where the user has wrapped or extended the command. */
  wired: WiredCommand | undefined;
}

export function hooksWiring(part: HooksPart, { draft, launcher, host }: Site): Wiring {
  const shared = new JsonFile(draft, part.file, part.scaffold);
  const personal = part.personalFile === undefined ? undefined : new JsonFile(draft, part.personalFile);
  const files = personal ? [shared, personal] : [shared];

  const handlersIn = (file: JsonFile): Handler[] =>
    Object.entries(fieldsOf(file.wired([part.key]))).flatMap(([event, entries]) =>
      (Array.isArray(entries) ? entries : []).flatMap((entry, index) => {
        const at = [part.key, event, index];
        const { hooks } = fieldsOf(entry);
        const members: unknown[] = Array.isArray(hooks) ? hooks : [entry];
        return members.flatMap((member, position) => {
          const line = String(fieldsOf(member).command);
          const args = `hook ${host} ${event}`;
          if (!line.includes("trueup") || !line.includes(args)) return [];
          const wired = readCommand(shellWords(line));
          const path = Array.isArray(hooks) ? [...at, "hooks", position] : at;
          return {
            event,
            path,
            entry: members.length === 1 ? at : path,
            wired: wired?.args.join(" ") === args ? wired : undefined,
          };
        });
      }),
    );

  const removeFrom = (file: JsonFile): void => {
    // From the end, so that the paths of the others stay right.
    for (const { entry, wired } of handlersIn(file).reverse()) if (wired) file.remove(entry);
  };

  return {
    label: "hooks",
    places: [part.file, ...(part.personalFile ? [part.personalFile] : [])],
    add() {
      // The host reads both, and a broken one may hide hooks or a statusline.
      for (const file of files) file.requireValid();
      const target = (launcher.kind === "absolute" && personal) || shared;
      if (personal && target === shared) removeFrom(personal);
      const existing = handlersIn(target);
      target.edit((document) => {
        for (const [event, entryFor] of Object.entries(part.events)) {
          const command = shellCommand(launcher, part.root, "hook", host, event);
          const handlers = existing.filter((handler) => handler.event === event);
          if (handlers.length === 0) document.push([part.key, event], entryFor(command));
          for (const { path, wired } of handlers) if (wired) document.set([...path, "command"], command);
        }
      });
      return undefined;
    },
    remove: () => files.forEach(removeFrom),
    find() {
      const handlers = files.flatMap(handlersIn);
      const commands = handlers.flatMap(({ wired }) => wired ?? []);
      if (commands.length === 0) return { state: handlers.length === 0 ? "absent" : "custom", commands };
      const isWhole = Object.keys(part.events).every((event) => handlers.some((handler) => handler.event === event));
      return { state: isWhole ? "present" : "partial", commands };
    },
  };
}
