/** Redirections that write no file. */
const HARMLESS = /^(?:[12&]?>>?\s*\/dev\/null|[12]?>&[12])(?=$|[\s;|&])/;
const SEPARATOR = /^(?:&&|\|\||[;|\n])/;
const PIECE = /^(?:'([^']*)'|"((?:[^"\\`$]|\\[\s\S]|\$(?![\w({[]))*)"|\\([\s\S])|([^\s'"\\`$<>(){}&;|]+))/;
const MAX_LENGTH = 20_000;

/** The words of each simple command. Undefined if the line substitutes, redirects, groups or runs in the background. */
function simpleCommands(line: string): string[][] | undefined {
  const commands: string[][] = [[]];
  let word: string | undefined;
  for (let rest = `${line}\n`; rest !== ""; ) {
    const gap = SEPARATOR.exec(rest) ?? (word === undefined ? HARMLESS.exec(rest) : null) ?? /^[ \t\r]+/.exec(rest);
    const piece = gap ?? PIECE.exec(rest);
    if (!piece) return undefined;
    if (gap) {
      if (word !== undefined) commands.at(-1)?.push(word);
      if (SEPARATOR.test(rest)) commands.push([]);
      word = undefined;
    } else word = (word ?? "") + (piece[1] ?? piece[2]?.replace(/\\(["\\$`])/g, "$1") ?? piece[3] ?? piece[4]);
    rest = rest.slice(piece[0].length);
  }
  return commands.filter((words) => words.length > 0);
}

type Test = (args: string[]) => boolean;
const always: Test = () => true;
const lacks =
  (flag: RegExp): Test =>
  (args) =>
    !args.some((arg) => flag.test(arg));
const operands = (args: string[]): string[] => args.filter((arg) => !arg.startsWith("-"));

const GIT_READS =
  /^(?:status|diff|log|show|blame|grep|ls-files|ls-tree|rev-parse|rev-list|merge-base|describe|shortlog|cat-file)$/;
const GIT_LISTINGS =
  /^(?:branch(?: (?:-a|-r|-vv?|--all|--list|--show-current))*|remote(?: -v)?|tag(?: -l| --list)?|(?:stash|worktree) list)$/;
const TRUEUP_READS =
  /^(?:(?:context|recall|status|show|impact|drift|check|symbols|list|help)|facts (?:explore|verify|diff)|skill (?:status|list|inspect))(?: |$)/;

const git: Test = (args) => {
  if (args[0] === "--no-pager") return git(args.slice(1));
  if (args[0] === "-C") return git(args.slice(2));
  return GIT_READS.test(args[0] ?? "") ? lacks(/^--out|^--op|^-O/)(args) : GIT_LISTINGS.test(args.join(" "));
};
const trueup: Test = (args) => TRUEUP_READS.test(args.join(" ")) && lacks(/^--output|^-o/)(args);
/** Only a script that prints lines by number, since others can write files and run commands. */
const sed: Test = ([flag, script = "", ...files]) =>
  flag === "-n" && /^(?:(?:\d+|\$)(?:,(?:\+?\d+|\$))?p;?\s*)+$/.test(script) && lacks(/^-/)(files);

const PLAIN =
  `basename cat cd cmp comm cut df diff dirname du echo egrep fgrep grep head id jq ls md5sum nl od printf pwd
  readlink realpath sha256sum stat tac tail test tr true uname wc which whoami`.split(/\s+/);

const READERS = new Map<string, Test>([
  ...PLAIN.map((name) => [name, always] as const),
  ["find", lacks(/^-(?:delete|exec|ok|fprint|fls)/)],
  ["rg", lacks(/^--(?:pre|hostname-bin)(?:=|$)/)],
  ["sort", lacks(/^-[a-zA-Z]*o|^--o|^--co/)],
  ["tree", lacks(/^-[a-zA-Z]*[oR]/)],
  ["uniq", (args) => operands(args).length <= 1 && !args.includes("-")],
  ["sed", sed],
  ["git", git],
  ["trueup", trueup],
  ["npx", ([name, ...args]) => name === "trueup" && trueup(args)],
]);

/** Whether a command line plainly changes nothing. What is in doubt is a write. */
export function isReadOnly(line: string): boolean {
  const commands = line.length <= MAX_LENGTH && simpleCommands(line);
  if (!commands || commands.length === 0) return false;
  return commands.every(([name = "", ...args]) => READERS.get(name.replace(/^\/(?:usr\/)?bin\//, ""))?.(args));
}

const SHELL = /(?:^|[\\/])(?:ba|z|da)?sh(?:\.exe)?$/;

/** The script inside `bash -lc SCRIPT`, which a host may give as words or as one line. */
export function scriptOf(command: string | string[]): string {
  const commands = typeof command === "string" ? command.length <= MAX_LENGTH && simpleCommands(command) : [command];
  const [shell = "", flag = "", script, ...rest] = (commands && commands.length === 1 && commands[0]) || [];
  if (SHELL.test(shell) && /^-l?c$/.test(flag) && script !== undefined && rest.length === 0) return script;
  const quoted = (word: string): string =>
    /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
  return typeof command === "string" ? command : command.map(quoted).join(" ");
}
