import { TomlTable } from "../../../hosts/formats/toml-table.ts";
import type { McpPart } from "../../../hosts/host.ts";
import { fieldsOf } from "../../../hosts/protocols/payload.ts";
import { digest } from "../../../model/digest.ts";
import type { Draft } from "../draft.ts";
import { anchored, readCommand, type ServerCommand, serverCommand, type WiredCommand } from "../launcher.ts";
import { isUserLevel } from "../machine.ts";
import { JsonFile } from "./json-file.ts";
import { ABSENT, blankFile, CUSTOM, leave, mentionsTrueup, noteOriginal, type Site, type Wiring } from "./wiring.ts";

const NAME = "trueup";

interface ServerList {
  get(name: string): unknown;
  /** Keeps the other keys of an entry that exists, such as `env`. */
  set(name: string, server: ServerCommand): void;
  remove(name: string): void;
}

export function mcpWiring(part: McpPart, { draft, launcher }: Site): Wiring {
  const servers = part.file.endsWith(".toml") ? tomlServers(part, draft) : jsonServers(part, draft);
  // A user-level list serves every project, so each project's entry names its folder.
  const isShared = isUserLevel(part.file);
  const root = isShared ? draft.root : part.root;
  const wiredAs = (name: string): WiredCommand | undefined => {
    const { command, args } = fieldsOf(servers.get(name));
    const wired = Array.isArray(args) ? readCommand([command, ...args].map(String)) : undefined;
    const expected = [["mcp", "-C", root], ...(isShared ? [] : [["mcp"]])];
    return expected.some((words) => words.join("\0") === wired?.args.join("\0")) ? wired : undefined;
  };
  const ownName = (): string => {
    const second = `${NAME}-${digest(draft.root).slice(0, 6)}`;
    const isTaken = servers.get(NAME) !== undefined && !wiredAs(NAME);
    return isShared && (isTaken || wiredAs(second)) ? second : NAME;
  };
  const find: Wiring["find"] = () => {
    const wired = wiredAs(ownName());
    if (wired) return { state: "present", commands: [wired] };
    return servers.get(ownName()) === undefined ? ABSENT : CUSTOM;
  };
  return {
    label: "MCP server",
    places: [part.file],
    find,
    add() {
      if (find().state === "custom") return `${part.file} has your own server named ${NAME}, which was kept.`;
      servers.set(ownName(), serverCommand(isShared ? anchored(launcher, draft.root) : launcher, root));
      return undefined;
    },
    remove() {
      if (find().state === "present") servers.remove(ownName());
    },
  };
}

function jsonServers({ file, key, extra }: McpPart, draft: Draft): ServerList {
  const json = new JsonFile(draft, file);
  return {
    get: (name) => json.wired([key, name]),
    set: (name, server) =>
      json.edit((document) => {
        if (document.get([key, name]) === undefined) document.set([key, name], { ...extra, ...server });
        for (const [field, value] of Object.entries(server)) document.set([key, name, field], value);
      }),
    remove: (name) => json.remove([key, name]),
  };
}

function tomlServers({ file: place, key }: McpPart, draft: Draft): ServerList {
  const table = (name: string): TomlTable => new TomlTable(place, key, name);
  return {
    get(name) {
      const { text } = draft.file(place);
      return mentionsTrueup(text) ? table(name).read(text) : undefined;
    },
    set(name, server) {
      const file = draft.file(place);
      noteOriginal(draft, file, blankFile);
      file.text = table(name).write(file.text ?? "", { ...server });
    },
    remove(name) {
      const file = draft.file(place);
      leave(draft, file, table(name).remove(file.text ?? ""));
    },
  };
}
