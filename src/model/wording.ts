/** "1 link", "2 links". */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : plural}`;
}

/** A command line that can be pasted into a shell, whatever its arguments hold. */
export function command(...words: string[]): string {
  const quoted = words.map((word) => {
    if (/^[\p{L}\p{N}_./:=@+-][\p{L}\p{N}_./:=@+#-]*$/u.test(word)) return word;
    // Double quotes are the only kind that cmd.exe reads too.
    return /["$`\\!%]/.test(word) ? `'${word.replaceAll("'", "'\\''")}'` : `"${word}"`;
  });
  return ["trueup", ...quoted].join(" ");
}

/** On one line, cut to `limit` characters. */
export function excerpt(text: string, limit: number): string {
  const line = text.replace(/\s+/g, " ").trim();
  return line.length <= limit ? line : `${line.slice(0, limit - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}
