import { posix } from "node:path";
import type { Manifest, Manifests } from "./manifests.ts";

/** Frameworks that load files by where they lie, and call what they export. */
const ROUTERS =
  /^(?:next|nuxt|astro|gatsby|expo-router|@remix-run\/.*|@react-router\/dev|@sveltejs\/kit|@solidjs\/start|@builder\.io\/qwik-city|@vercel\/node|@netlify\/functions|convex)$/;
const ROUTED =
  /^(?:src\/)?(?:(?:app|pages|routes|api|server|plugins|middleware|composables|convex|netlify)\/|(?:middleware|proxy|hooks|instrumentation|gatsby-\w+)\.)/;
const LOADED_BY_A_TOOL = /(?:\.(?:config|conf|stories|story)|^(?:gulp|grunt|knex)file)\.\w+$/i;

/** For each of `files` whose exports are used from outside the code that we see, the reason. */
export function exposuresOf(files: readonly string[], manifests: Manifests): Map<string, string> {
  const exposures = new Map<string, string>();
  for (const manifest of new Set(files.flatMap((file) => manifests.above(file)))) {
    for (const [file, why] of manifests.entryPoints(manifest, files)) exposures.set(file, why);
    const router = routerOf(manifest);
    for (const file of router ? files : [])
      if (ROUTED.test(posix.relative(manifest.folder, file))) exposures.set(file, `${router} loads it`);
  }
  for (const file of files) if (LOADED_BY_A_TOOL.test(posix.basename(file))) exposures.set(file, "a tool loads it");
  return exposures;
}

function routerOf({ json }: Manifest): string | undefined {
  const dependencies = [json?.dependencies, json?.devDependencies].flatMap((each) => Object.keys(each ?? {}));
  return dependencies.find((name) => ROUTERS.test(name));
}
