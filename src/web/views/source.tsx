import { SourceFile } from "../parts/code.tsx";
import { Empty } from "../parts/states.tsx";
import type { ViewProps } from "../route.ts";

export function Source({ params: { path, line } }: ViewProps) {
  if (!path) return <Empty title="No file is named">Follow a finding's place, or search for a file.</Empty>;
  return <SourceFile path={path} line={Number(line) || undefined} />;
}
