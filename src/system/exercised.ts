/** Names of the large bodies of code that this process has run. A cache of compiled code is renewed when it lacks one. */
export const exercised = new Set<string>();
