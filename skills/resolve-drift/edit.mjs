// Edits the beliefs of the repository that the run is for:
// node edit.mjs confirm FROM TO WHY [NOW]
// node edit.mjs supersede OLD STATEMENT WHY
import * as trueup from "../../dist/lib/index.js";

const here = { cwd: process.env.TRUEUP_PROJECT };

async function confirm(from, to, why, now) {
  const { refused } = await trueup.confirm({ from, to: [to], why, now }, here);
  if (refused.length > 0)
    throw new Error(
      refused
        .flatMap(({ message, evidenceResults = [] }) => [message, ...evidenceResults.flatMap(({ witness }) => witness)])
        .join("\n"),
    );
}

async function supersede(old, statement, why) {
  const { links } = await trueup.drift({ from: old, all: true }, here);
  const kept = links.filter(({ from, state }) => from === old && state !== "gone").map(({ to, now }) => now ?? to);
  if (old.startsWith("mem:")) {
    await trueup.remember({ text: statement, why, about: kept, supersedes: [old] }, here);
    return;
  }
  const slug = await freeSlug(old.slice("int:".length).replace(/-v\d+$/, ""));
  // The old intent goes on gating until the new one has its links.
  const { id } = await trueup.intent({ slug, statement }, here);
  if (kept.length > 0) {
    await trueup.link({ from: id, to: kept }, here);
    await trueup.confirm({ from: id, to: kept, why }, here);
  }
  await trueup.intent({ slug, supersedes: [old] }, here);
}

async function freeSlug(stem) {
  const { beliefs } = await trueup.listBeliefs({ all: true }, here);
  const taken = new Set(beliefs.map(({ id }) => id.toLowerCase()));
  for (let version = 2; ; version++)
    if (!taken.has(`int:${stem}-v${version}`.toLowerCase())) return `${stem}-v${version}`;
}

const [action, ...words] = process.argv
  .slice(2)
  .map((word) =>
    word.replaceAll("+", " ").replace(/@(\w{4})/g, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16))),
  );
try {
  await { confirm, supersede }[action](...words);
} catch ({ message, hint = "" }) {
  console.error(message, hint);
  process.exitCode = 1;
}
