import type { HttpRequest } from "../../agent/recording.ts";
import type { HttpHeaders } from "../../model/http.ts";
import { baseOf, baseUrlsFor } from "../../system/capture/base-urls.ts";
import { type Variables, variablesFor } from "../../system/capture/variables.ts";
import type { AgentProject } from "./project.ts";
import type { StoredRun } from "./runs.ts";
import { agentFolder } from "./start.ts";
import { withoutKeys } from "./start-traffic.ts";

/** A recorded request, at today's address and with today's key. A host that only the record names gets no key. */
export function liveRequest(project: AgentProject, { recording }: StoredRun, recorded: HttpRequest): HttpRequest {
  const variables = variablesFor(project.root, agentFolder(project, recording.cwd));
  const bases = baseUrlsFor(variables, recording.baseUrls);
  const keyless = withoutKeys(recorded);
  const then = baseOf(
    bases.map((base) => ({ ...base, url: base.recorded ?? base.url })),
    keyless.url,
  );
  const now = bases.find(({ name }) => name === then?.name);
  if (!then || !now) return keyless;
  const headers = { ...keyless.headers, ...(now.source !== "record" && keyHeader(now.name, variables)) };
  return { ...keyless, url: now.url + keyless.url.slice(then.url.length), headers };
}

function keyHeader(baseName: string, variables: Variables): HttpHeaders {
  const header = (name: string, key: string | undefined, scheme = ""): HttpHeaders =>
    key ? { [name]: scheme + key } : {};
  if (baseName.startsWith("OPENAI")) return header("authorization", variables.OPENAI_API_KEY, "Bearer ");
  if (baseName.startsWith("AZURE")) return header("api-key", variables.AZURE_OPENAI_API_KEY);
  if (baseName.startsWith("ANTHROPIC")) {
    const token = header("authorization", variables.ANTHROPIC_AUTH_TOKEN, "Bearer ");
    return { ...header("x-api-key", variables.ANTHROPIC_API_KEY), ...token };
  }
  return header(
    "x-goog-api-key",
    variables.GOOGLE_API_KEY || variables.GEMINI_API_KEY || variables.GOOGLE_GENERATIVE_AI_API_KEY,
  );
}
