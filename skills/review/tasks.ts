export const INPUT = {
  type: ["object", "null"],
  additionalProperties: false,
  properties: { since: { type: "string", minLength: 1 }, paths: { type: "array", items: { type: "string" } } },
} as const;

export const INSTRUCTION = `Review this change. The context is its fact diff: the facts that it introduced and removed, the bindings that changed, and the code that depends on them. Read the code too (git diff), and edit nothing.
Answer with your findings, or with none. Each has "text", and either a "claim" that states its fact, which trueup will judge, or "opinion": true.
A claim is about the code as it is now. It has a "kind", a "package" (the file's path from the top of the repository) and that kind's keys:
- unused-param, reaches: binding, param
- literal-result, identical-branches, blind-write, detached-read: binding
- discarded-argument: binding, callee, param
- dead-field, boundary-field: struct, field
- package-reach: target
- no-KIND says that no such fact holds in the package, and any of those keys narrows it.
An introduced fact can be pasted as a claim. For more: trueup facts explore --json`;

export const REVISE = `These findings were sent back, each with its witness. Correct or drop one that is refuted: it cannot stay as an opinion. Correct one that is invalid. One that is not provable may become an opinion. Answer with the whole list again, including the findings that stood.`;

const text = { type: "string", pattern: "\\S" } as const;

export const REVIEW = {
  type: "object",
  required: ["findings"],
  additionalProperties: false,
  properties: {
    findings: {
      type: "array",
      items: {
        anyOf: [
          {
            type: "object",
            required: ["text", "claim"],
            additionalProperties: false,
            properties: { text, claim: { type: "object" } },
          },
          {
            type: "object",
            required: ["text", "opinion"],
            additionalProperties: false,
            properties: { text, opinion: { const: true } },
          },
        ],
      },
    },
  },
} as const;

export interface Remark {
  text: string;
  claim?: object;
}
