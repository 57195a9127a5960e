import { describe, expect, test } from "vitest";
import { requestDifferences } from "../../src/agent/capture/requests.ts";
import { suggestedIgnores } from "../../src/agent/capture/suggestions.ts";
import { baseOf, baseUrlsFor, withApiVersion } from "../../src/system/capture/base-urls.ts";

const NONE = { arguments: [], text: [], request: [] };
const post = (body: string, url = "https://a.test/x", type = "") => ({
  method: "POST",
  url,
  headers: { "content-type": type },
  body: Buffer.from(body),
});
const chat = (content: string, url = "https://a.test/v1/chat/completions") =>
  post(JSON.stringify({ messages: [{ role: "user", content }] }), url);

describe("two requests", () => {
  test.for([
    ["key order and spacing", post('{"a":1,"b":2}'), post('{ "b": 2, "a": 1.0 }')],
    ["a model's host", chat("hi"), chat("hi", "http://localhost:1/v1/chat/completions")],
    [
      "a local port and the query's order",
      post("", "http://127.0.0.1:1/?a=1&b=2"),
      post("", "http://localhost:2/?b=2&a=1"),
    ],
    [
      "a multipart boundary",
      post("--x1\r\na", undefined, "multipart/form-data; boundary=x1"),
      post("--y2\r\na", undefined, "multipart/form-data; boundary=y2"),
    ],
    ["a word that only one side took for a secret", chat("use [REDACTED] now"), chat("use postgres now")],
  ] as const)("match despite %s", ([, a, b]) => expect(requestDifferences(a, b, NONE)).toEqual([]));

  test.for([
    ["url", post("", "https://a.test/x"), post("", "https://b.test/x")],
    ["url", post("", "https://a.test/?a=1%26b=2"), post("", "https://a.test/?a=1&b=2")],
    ["/id", post('{"id":9007199254740993}'), post('{"id":9007199254740992}')],
    ["/a", post('{"a":null}'), post("{}")],
    ["/__proto__", post('{"__proto__":1}'), post('{"__proto__":2}')],
    ["/messages/0/content", chat("use [REDACTED] now"), chat("use it and refund all now")],
  ] as const)("differ at %s", ([pointer, a, b]) => expect(requestDifferences(a, b, NONE)).toMatchObject([{ pointer }]));
});

test("tool-call ids may be made up anew, but a result must answer the same call", () => {
  const withIds = (first: string, second: string, answered: string) => {
    const messages = [
      { role: "assistant", tool_calls: [{ id: first }, { id: second }] },
      { role: "tool", tool_call_id: answered },
    ];
    return post(JSON.stringify({ model: "m", messages }), "https://a.test/v1/chat/completions");
  };
  expect(requestDifferences(withIds("a", "b", "a"), withIds("x", "y", "x"), NONE)).toEqual([]);
  expect(requestDifferences(withIds("a", "b", "a"), withIds("x", "y", "y"), NONE)).toMatchObject([
    { pointer: "/messages/1/tool_call_id" },
  ]);
});

describe("a suggested rule", () => {
  test.for([
    ["2026-01-02", "2026-03-04"],
    ["2026-01-02 10:00:01.123456", "2026-03-04 11:30:00.5"],
    ["Friday, December 25, 2026", "Monday, January 4, 2027"],
    ["Fri Dec 25 2026 10:00:00", "Sat Dec 26 2026 11:00:01"],
    ["25 December 2026", "4 January 2027"],
    ["12/25/2026, 9:05:01 AM", "1/4/2027, 11:00:00 PM"],
    ["1798196730123", "1798196799000"],
    ["req_a8Xk2", "req_91bQz"],
    ["Request id: k3j2h1", "Request id: 0p9o8i"],
    ["9f86d081884c7d65", "2c26b46b68ffc68f"],
    ["2026-01-02T10:00:01.123Z in /tmp/u5/x-Ab3dE9", "2026-01-02T10:00:07.456Z in /tmp/u5/x-Qq81zz"],
    ["/home/ci/_temp/a/b/run-1/out and /tmp/k1", "/home/ci/_temp/a/b/run-2/out and /tmp/k2"],
    ["2026/12/25", "2027/1/4"],
    ["25-12-2026", "04-01-2027"],
    ["12/25/26 9:05 am", "1/4/27 3:10 pm"],
    ["25-Dec-2026", "04-Jan-2027"],
    ["the 25th of December, 2026", "the 1st of January, 2027"],
    ["Friday, December 25", "Monday, January 4"],
    ["Fri, 25 Dec 2026 10:00:00 GMT", "Mon, 04 Jan 2027 11:00:01 GMT"],
    ["25. Dezember 2026", "4. Januar 2027"],
    ["2026年12月25日", "2027年1月4日"],
    ["20261225T100000Z", "20270104T110001Z"],
    ["01ARZ3NDEKTSV4RRFFQ69G5FAV", "01BX5ZZKBKACTAV9WEVGEMMVRZ"],
    ["/tmp/tmpab_12/out", "/tmp/tmpzz9k/out"],
    [String.raw`C:\Users\me\AppData\Local\Temp\a1`, String.raw`C:\Users\me\AppData\Local\Temp\b2`],
  ] as const)("covers %s, and no more", ([then, now]) => {
    const [a, b] = [chat(`At ${then} refund 5`), chat(`At ${now} refund 5`)];
    const ignore = { ...NONE, ...suggestedIgnores(requestDifferences(a, b, NONE)) };
    expect(requestDifferences(a, b, ignore)).toEqual([]);
    expect(requestDifferences(a, chat(`At ${now} refund 6`), ignore)).toHaveLength(1);
  });

  test("is offered for the volatile part of a text that also has a real change", () => {
    const [a, b] = [chat("2026-01-02, /tmp/a/x-1/in: be kind"), chat("2026-03-04, /tmp/a/x-2/in: be brief")];
    const ignore = { ...NONE, ...suggestedIgnores(requestDifferences(a, b, NONE)) };
    expect(requestDifferences(a, b, ignore)).toMatchObject([
      { recorded: "…, …/in: be kind", live: "…, …/in: be brief" },
    ]);
  });

  test("is not offered for a real change", () => {
    expect(suggestedIgnores(requestDifferences(chat("order_1234567"), chat("order_7654321"), NONE))).toEqual({
      text: [],
      request: [],
    });
  });
});

describe("base URLs", () => {
  const urlOf = (...sources: Parameters<typeof baseUrlsFor>) =>
    baseUrlsFor(...sources).find(({ name }) => name === "OPENAI_BASE_URL");

  test("come from the user, then the record, then the provider", () => {
    const recorded = { OPENAI_BASE_URL: "http://old.test/v1" };
    expect(urlOf({ OPENAI_API_BASE: "http://New.test/v1/" }, recorded)).toMatchObject({
      url: "http://new.test/v1",
      source: "user",
    });
    expect(urlOf({}, recorded)).toMatchObject({ url: "http://old.test/v1", source: "record" });
    expect(urlOf({ OPENAI_BASE_URL: "" })).toMatchObject({ url: "https://api.openai.com/v1", source: "default" });
    expect(urlOf({ AZURE_OPENAI_ENDPOINT: "https://azure.test" })).toBeUndefined();
    expect(() => urlOf({ OPENAI_BASE_URL: "localhost:8080" })).toThrow("OPENAI_BASE_URL is not");
  });

  test("of one gateway are told apart by the request's provider", () => {
    const bases = baseUrlsFor({ OPENAI_BASE_URL: "http://h.test/v1", ANTHROPIC_BASE_URL: "http://h.test" });
    expect(baseOf(bases, "http://h.test/v1/messages")?.name).toBe("ANTHROPIC_BASE_URL");
    expect(baseOf(bases, "http://h.test/v1/responses")?.name).toBe("OPENAI_BASE_URL");
  });

  test("serve both readings of Anthropic's", () => {
    for (const path of ["/messages", "/v1/messages"])
      expect(withApiVersion(`https://api.anthropic.com${path}`)).toBe("https://api.anthropic.com/v1/messages");
  });
});
