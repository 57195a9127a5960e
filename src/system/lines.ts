import { Transform } from "node:stream";

const LINE_FEED = 0x0a;

/**
 * Cuts bytes into lines of text, each with its line end. Not `readline`, which also cuts at a carriage return and, in
 * newer Nodes, at U+2028 and U+2029, all of which a line of JSON may hold. One over `maxBytes` is given as far as it has come.
 */
export function lineSplitter(maxBytes = Number.POSITIVE_INFINITY): Transform {
  let held: Buffer[] = [];
  let size = 0;
  const taken = (): string => {
    const line = Buffer.concat(held).toString();
    [held, size] = [[], 0];
    return line;
  };
  return new Transform({
    readableObjectMode: true,
    transform(chunk: Buffer, _, done) {
      for (let start = 0; start < chunk.length; ) {
        const end = chunk.indexOf(LINE_FEED, start) + 1 || chunk.length;
        held.push(chunk.subarray(start, end));
        size += end - start;
        start = end;
        if (chunk[end - 1] === LINE_FEED || size > maxBytes) this.push(taken());
      }
      done();
    },
    flush: (done) => done(null, size > 0 ? taken() : undefined),
  });
}
