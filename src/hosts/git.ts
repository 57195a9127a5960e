import type { Host } from "./host.ts";

/** It has no signs, so it is wired only by name. */
export const git: Host = { name: "git", title: "Git", parts: [{ kind: "post-commit" }] };
