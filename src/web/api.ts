import { useEffect, useState } from "preact/hooks";
import type { Answer, Question, QuestionName } from "../app/ui/questions.ts";
import { TrueupError } from "../model/errors.ts";

export const TOKEN = new URLSearchParams(location.search).get("token") ?? "";

export async function request<Value>(path: string, init: RequestInit = {}): Promise<Value> {
  const { ok, body } = await fetch(path, { ...init, headers: { authorization: `Bearer ${TOKEN}` } })
    .then(async (response) => ({ ok: response.ok, body: await response.json() }))
    .catch(() => {
      const hint = "Start it again with `trueup ui`, and open the new link.";
      throw new TrueupError({ code: "no-server", message: "trueup ui is not answering.", hint });
    });
  if (!ok) throw new TrueupError(body.error);
  return body;
}

export function ask<Name extends QuestionName>(name: Name, input: Question<Name>, signal?: AbortSignal) {
  return request<Answer<Name>>(`/api/${name}`, { method: "POST", body: JSON.stringify(input), signal });
}

export interface Pending<Value> {
  value?: Value;
  error?: TrueupError;
  /** What is here answers an earlier question. */
  isStale: boolean;
}

/** The answer to the latest input. One that arrives for an earlier input is dropped. */
export function useAnswer<Name extends QuestionName>(
  name: Name,
  input: Question<Name>,
  delayMs = 0,
): Pending<Answer<Name>> {
  const key = JSON.stringify([name, input]);
  const [settled, setSettled] = useState<{ key?: string; value?: Answer<Name>; error?: TrueupError }>({});
  useEffect(() => {
    const wanted = new AbortController();
    const settle = (outcome: typeof settled): void => {
      if (!wanted.signal.aborted) setSettled({ key, ...outcome });
    };
    const timer = setTimeout(() => {
      ask(name, input, wanted.signal).then(
        (value) => settle({ value }),
        (error) => settle({ error }),
      );
    }, delayMs);
    return () => {
      clearTimeout(timer);
      wanted.abort();
    };
  }, [key]);
  return { value: settled.value, error: settled.error, isStale: settled.key !== key };
}
