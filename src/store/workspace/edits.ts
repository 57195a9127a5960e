import fs from "node:fs";
import { dirname } from "node:path";
import type { Belief } from "../../graph/beliefs.ts";
import { TrueupError } from "../../model/errors.ts";
import { MAX_MB, MB } from "../../model/limits.ts";
import { remembered } from "../../model/memo.ts";
import { isWithin } from "../../model/paths.ts";
import { type DecodedText, encodeText } from "../../model/text.ts";
import { makeFolder, moveFile, type Write, writeTogether } from "../../system/atomic-write.ts";
import { highestLinkedTask, parseBeliefFile, planSlugOf } from "./belief-files.ts";
import { ACTIVE_PLANS, COMPLETED_PLANS, confinedPath, FORMAT_VERSION, PLANS } from "./layout.ts";
import { MarkdownDocument } from "./markdown-document.ts";
import { type TaskLine, taskLines, withTaskMarks } from "./plan-tasks.ts";
import { EVIDENCE_VERSION, readEvidence } from "./stored-evidence.ts";
import { LinkEditor, type StoredLink } from "./stored-links.ts";
import { readWorkspaceFile } from "./workspace.ts";

interface OpenFile {
  document: MarkdownDocument;
  /** Absent for a new file. */
  original?: DecodedText;
  links?: LinkEditor;
  movesTo?: string;
}

export function tasksIn(document: MarkdownDocument): TaskLine[] {
  return taskLines(document.body, highestLinkedTask(document));
}

/** Changes to belief files, held in memory until every one of them is known to be valid. Use it under the workspace's lock. */
export class Edits {
  private readonly files = new Map<string, OpenFile>();

  private readonly attached: Write[] = [];

  constructor(private readonly root: string) {}

  open(file: string): MarkdownDocument {
    return this.opened(file).document;
  }

  create(file: string, body: string): MarkdownDocument {
    if (this.files.has(file) || fs.existsSync(confinedPath(this.root, file))) {
      throw new TrueupError({
        code: "already-exists",
        message: `${file} already exists.`,
        hint: "Choose another slug.",
      });
    }
    const document = new MarkdownDocument(file, `---\nversion: ${FORMAT_VERSION}\n---\n`);
    document.body = `\n${body.trim()}\n`;
    this.files.set(file, { document });
    return document;
  }

  move(file: string, to: string): void {
    this.opened(file).movesTo = to;
  }

  /** Adds a link, or replaces the one whose target is `replaced`. */
  putLink(owner: LinkOwner, link: Omit<StoredLink, "task">, replaced?: string): void {
    this.linksOf(owner.file).put({ ...link, task: owner.number }, replaced);
  }

  removeLink(owner: LinkOwner, to: string): void {
    this.linksOf(owner.file).remove(owner.number, to);
  }

  /** Another file that the change must not be without, such as its reason. */
  attach(write: Write): void {
    this.attached.push(write);
  }

  /** Writes what changed, and returns where each such file now is. */
  commit(): string[] {
    const writes = [...this.files].map(([file, open]) => ({ file, open, ...this.finished(file, open) }));
    this.files.clear();
    const edited = writes.filter(({ open, text }) => text !== open.original?.text);
    const replacements = edited.map(({ file, open: { original }, text, destination }) => ({
      path: confinedPath(this.root, original ? file : destination),
      content: encodeText(text, original),
    }));
    writeTogether([...this.attached.splice(0), ...replacements], () => {
      for (const { file, open, destination } of edited) this.requireUntouched(open.original ? file : destination, open);
    });
    // Edited in place and then renamed, so that a crash never leaves two copies or none.
    for (const { file, open, destination } of writes) {
      if (!open.original || destination === file) continue;
      const target = confinedPath(this.root, destination);
      makeFolder(dirname(target));
      moveFile(confinedPath(this.root, file), target);
    }
    return writes
      .filter(({ file, open, text, destination }) => text !== open.original?.text || destination !== file)
      .map(({ destination }) => destination);
  }

  /** The lock keeps out no editor and no git, and no trueup once `.local/` has been deleted. */
  private requireUntouched(file: string, { original }: OpenFile): void {
    const now = fs.existsSync(confinedPath(this.root, file)) ? readWorkspaceFile(this.root, file) : undefined;
    if (now?.text === original?.text) return;
    throw new TrueupError({
      code: "changed-meanwhile",
      message: `${file} was changed by another program while this command ran, so nothing was written.`,
      hint: "Run it again.",
    });
  }

  private finished(file: string, { document, links, movesTo }: OpenFile): { text: string; destination: string } {
    links?.finish();
    if (readEvidence(document)?.isUnversioned) document.set("version", String(EVIDENCE_VERSION));
    const text = document.toString();
    if (Buffer.byteLength(text) > MAX_MB.workspaceFile * MB) {
      const message = `${file} would be larger than ${MAX_MB.workspaceFile} MB.`;
      throw new TrueupError({ code: "too-large", message, hint: "Spread the links over several intents." });
    }
    // Read back before anything is written: a user's text could hold what the next command would refuse.
    const { beliefs, plan } = parseBeliefFile(file, text);
    const destination = movesTo ?? (plan ? planPath(file, beliefs) : file);
    const isTaken = destination !== file && fs.existsSync(confinedPath(this.root, destination));
    return { text, destination: isTaken ? file : destination };
  }

  private opened(file: string): OpenFile {
    return remembered(this.files, file, () => {
      const original = readWorkspaceFile(this.root, file);
      const document = new MarkdownDocument(file, original.text);
      // Numbers go in first: a link to a task that has none in the file would change what the next one is given.
      if (isWithin(file, PLANS)) document.body = withTaskMarks(document.body, tasksIn(document));
      return { document, original };
    });
  }

  private linksOf(file: string): LinkEditor {
    const open = this.opened(file);
    open.links ??= new LinkEditor(open.document);
    return open.links;
  }
}

/** A belief, or a task that is known only by its links. */
export interface LinkOwner {
  file: string;
  number?: number;
}

/** Where a plan belongs: with the completed ones once it has tasks and all are done. */
function planPath(file: string, tasks: readonly Belief[]): string {
  const isComplete = tasks.length > 0 && tasks.every((task) => task.kind === "task" && task.done);
  const folder = isComplete ? COMPLETED_PLANS : ACTIVE_PLANS;
  return isWithin(file, folder) ? file : `${folder}/${planSlugOf(file)}.md`;
}
