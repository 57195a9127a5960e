import { fileURLToPath } from "node:url";

/**
 * A file that the build put under dist/. This source file and every bundle sit two folders below the package
 * root, so one relative path serves both.
 */
export function assetPath(name: string): string {
  return fileURLToPath(new URL(`../../dist/${name}`, import.meta.url));
}
