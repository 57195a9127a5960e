declare const TRUEUP_BUILD_ID: string | undefined;
declare const TRUEUP_VERSION: string | undefined;

/** A digest of the sources and dependencies, set by the build. Caches made by any other build are thrown away. */
export const BUILD_ID: string = typeof TRUEUP_BUILD_ID === "string" ? TRUEUP_BUILD_ID : "unbundled";

export const VERSION: string = typeof TRUEUP_VERSION === "string" ? TRUEUP_VERSION : "unbundled";
