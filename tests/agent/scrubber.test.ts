import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Scrubber } from "../../src/agent/capture/scrubber.ts";

const KEY = "opaque/Key+4711=é";
const scrubber = (...patterns: string[]) =>
  new Scrubber({ patterns, root: "/home/me/shop" }, { SHOP_API_KEY: KEY, HOME: "/home/me" });
const response = (body: string | Buffer) => ({ status: 200, headers: {}, body: Buffer.from(body) });
const body = (text: string, ...patterns: string[]) => String(scrubber(...patterns).response(response(text)).body);
const request = (url: string, headers = {}, content = "") => ({
  method: "POST",
  url,
  headers,
  body: Buffer.from(content),
});

describe("the scrubber", () => {
  test.for([
    [`{"a": "is ${KEY}."}`, '{"a": "is [REDACTED]."}'],
    [String.raw`{"a":"opaque\/Key+4711=\u00e9"}`, '{"a":"[REDACTED]"}'],
    [String.raw`{"arguments":"{\"apiKey\": \"x\"}"}`, String.raw`{"arguments":"{\"apiKey\": \"[REDACTED]\"}"}`],
    [String.raw`{"a":"line\nsk-proj-Abcdefghij0123456789xyz"}`, String.raw`{"a":"line\n[REDACTED]"}`],
    ['{"token":"a1b2c3d4e5f6a7","id":12345678901234567890}', '{"token":"[REDACTED]","id":12345678901234567890}'],
    ["{'client_secret': 'x'}", "{'client_secret': '[REDACTED]'}"],
    [
      "see https://me:pw@a.test/?page=2&access_token=x",
      "see https://me:[REDACTED]@a.test/?page=2&access_token=[REDACTED]",
    ],
    ["STRIPE_KEY=abcdef123456xyz\n", "STRIPE_KEY=[REDACTED]\n"],
    ['["/home/me/shop/a", "/home/me/shopping"]', '["[trueup:root]/a", "/home/me/shopping"]'],
  ] as const)("%s", ([text, scrubbed]) => {
    expect([body(text), body(scrubbed)]).toEqual([scrubbed, scrubbed]);
  });

  test.for([
    '{"token":"Hello","key":"user:1","max_tokens":5,"next_page_token":"a1b2c3d4e5f6a7"}',
    '{"properties":{"password":{"type":"string"}},"required":["password"]}',
    '{"key":"3f2b8c1e-1111-4222-8333-444455556666"}',
    "a task-management-and-planning-tool, login(password=password)",
  ])("leaves %s", (text) => expect(body(text)).toBe(text));

  test.for([
    ["\\d{16}", String.raw`{"n":4111111111111111,"s":"{\"n\":4111111111111111}"}`, String.raw`{"n":0,"s":"{\"n\":0}"}`],
    ['"ssn":\\s*"[^"]+"', '{"ssn": "078-05","b":"c"}', '{"ssn": "[REDACTED]","b":"c"}'],
    ['(?<="ssn":")[^"]+', '{"ssn":"078-05","b":"c"}', '{"ssn":"[REDACTED]","b":"c"}'],
    ["^A-\\d+$", '{"a":"A-12"}', '{"a":"[REDACTED]"}'],
    ["code: \\S+", '{"a":"code: x","b":"c","n":1}', '{"a":"[REDACTED]","b":"c","n":1}'],
    ["note.*", '{"a":"a note here","b":"c","n":1}', '{"a":"a [REDACTED]","b":"c","n":1}'],
    ["[A-Z]{8}", '{"a":"ABCDEFGH [REDACTED]"}', '{"a":"[REDACTED] [REDACTED]"}'],
  ] as const)("the pattern %s leaves valid JSON", ([pattern, text, scrubbed]) =>
    expect(body(text, pattern)).toBe(scrubbed),
  );

  test("learns keys from headers and addresses, and removes their echoes", () => {
    const own = scrubber();
    const headers = {
      authorization: `Basic ${btoa("me:basic-word")}`,
      "x-goog-api-key": "header-word",
      cookie: "a=cookie-word",
      accept: "*/*",
    };
    const stored = own.request(
      request(`https://me:pw@a.test/bot${encodeURIComponent(KEY)}/x?key=query-word&q=a%20b`, headers),
    );
    expect(stored).toMatchObject({ url: "https://a.test/bot[REDACTED]/x?key=[REDACTED]&q=a%20b" });
    expect(stored.headers).toEqual({ accept: "*/*" });
    expect(own.text("basic-word header-word cookie-word query-word")).toBe(Array(4).fill("[REDACTED]").join(" "));
  });

  test("looks again at a message that was clean before it learnt a key", () => {
    const own = scrubber();
    const message = '[{"role":"user","content":"later-a-key"}]';
    expect(own.text(message)).toBe(message);
    own.request(request("https://a.test", { "x-api-key": "later-a-key" }));
    expect(own.text(message)).not.toContain("later");
  });

  test("reads forms, and bytes that are not text", () => {
    const form = request(
      "https://a.test",
      { "content-type": "application/x-www-form-urlencoded" },
      "password=x&to=a%40b.test",
    );
    expect(String(scrubber("a@b\\.test").request(form).body)).toBe("password=[REDACTED]&to=[REDACTED]");
    const binary = (text: string) => Buffer.concat([Buffer.from([0xff, 0]), Buffer.from(text)]);
    expect(scrubber().response(response(binary(KEY))).body).toEqual(binary("[REDACTED]"));
  });

  const event = (value: object) => `data: ${JSON.stringify(value)}\r\n\r\n`;
  const DELTAS = {
    chat: (text: string, index: number) =>
      event({ choices: [{ delta: { tool_calls: [{ function: { arguments: text }, index }] } }] }),
    responses: (delta: string, output_index: number) =>
      event({ type: "response.output_text.delta", output_index, delta }),
    anthropic: (text: string, index: number) =>
      event({ type: "content_block_delta", index, delta: { type: "text_delta", text } }),
    gemini: (text: string, index: number) => event({ candidates: [{ content: { parts: [{ text }] }, index }] }),
  };

  test.for(Object.entries(DELTAS))("removes a key however a %s stream splits and interleaves it", ([, delta]) => {
    const said = `a "${KEY}" b ACCT-123 c`;
    const cuts = fc
      .uniqueArray(fc.integer({ min: 1, max: said.length - 1 }))
      .map((each) => [0, ...each.sort((a, b) => a - b)]);
    const property = fc.property(cuts, fc.constantFrom(["ACCT-\\d+"], []), (starts, patterns) => {
      const stream = starts
        .map((start, index) => delta(said.slice(start, starts[index + 1]), 0) + delta("~", 1))
        .join("");
      const events = body(stream, ...patterns)
        .split("\r\n\r\n")
        .slice(0, -1);
      const texts = events.map((each) =>
        JSON.parse(/"(?:text|delta|arguments)":("(?:[^"\\]|\\.)*")/.exec(each)?.[1] ?? ""),
      );
      expect(texts.filter((text) => text !== "~").join("")).toBe(
        `a "[REDACTED]" b ${patterns.length > 0 ? "[REDACTED]" : "ACCT-123"} c`,
      );
      expect(events).toHaveLength(2 * starts.length);
    });
    fc.assert(property, { seed: 5, numRuns: 50 });
  });

  test("removes a key that input splits", () => {
    const pieces = ["first\n", KEY.slice(0, 6), `${KEY.slice(6)}\n`, ""].map((text) => ({
      bytes: Buffer.from(text),
      afterCalls: 0,
      pauseMs: 0,
    }));
    expect(
      scrubber()
        .input(pieces)
        .map(({ bytes }) => String(bytes)),
    ).toEqual(["first\n", "[REDACTED]\n", ""]);
  });

  test("names the variable that a command's key came from", () => {
    expect(scrubber().command(["a", `--k=${KEY}`, "--api-key", "x", "--key", "name"])).toEqual([
      "a",
      "--k=[REDACTED:SHOP_API_KEY]",
      "--api-key",
      "[REDACTED]",
      "--key",
      "name",
    ]);
  });
});
