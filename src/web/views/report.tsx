import { useEffect, useState } from "preact/hooks";
import type { NamedReport } from "../../app/gate/report-files.ts";
import { ask, type Pending, request } from "../api.ts";
import { CheckView } from "../parts/check-result.tsx";
import { Await, Empty } from "../parts/states.tsx";
import type { ViewProps } from "../route.ts";

/** It outlives the view, so that following a finding's link and coming back keeps the report. */
let chosen: Promise<NamedReport> | undefined;

async function given(): Promise<NamedReport | null> {
  return (await request<NamedReport[]>("/reports.json"))[0] ?? null;
}

async function read(file: File): Promise<NamedReport> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  // Windows PowerShell's `>` writes UTF-16.
  const text = new TextDecoder({ 255: "utf-16le", 254: "utf-16be" }[bytes[0] ?? 0] ?? "utf-8").decode(bytes);
  return ask("report", { name: file.name, text });
}

export function Report({ params }: ViewProps) {
  const [loading, setLoading] = useState<Promise<NamedReport | null>>(() => chosen ?? given());
  const [answer, setAnswer] = useState<Pending<NamedReport | null>>({ isStale: true });
  useEffect(() => {
    let isWanted = true;
    setAnswer({ isStale: true });
    loading.then(
      (value) => isWanted && setAnswer({ value, isStale: false }),
      (error) => isWanted && setAnswer({ error, isStale: false }),
    );
    return () => {
      isWanted = false;
    };
  }, [loading]);
  const choose = (field: HTMLInputElement): void => {
    const [file] = field.files ?? [];
    if (!file) return;
    chosen = read(file);
    setLoading(chosen);
    // Otherwise a newer report under the same name would not count as a change.
    field.value = "";
  };
  return (
    <>
      <label class="button">
        Open a report…
        <input type="file" class="unseen" accept=".json" onChange={(event) => choose(event.currentTarget)} />
      </label>
      <Await answer={answer} doing="Reading the report">
        {(report) =>
          report ? (
            <CheckView
              view="report"
              subject={`As saved in ${report.name}. The code may have changed since.`}
              result={report.result}
              part={params.part}
            />
          ) : (
            <Empty title="See a whole check" commands={["trueup check --json > report.json"]}>
              A saved report includes the agents and test commands that this page never starts. Write one, or fetch it
              from CI, and open it here.
            </Empty>
          )
        }
      </Await>
    </>
  );
}
