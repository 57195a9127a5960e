import { useEffect, useState } from "preact/hooks";
import type { Location } from "../model/finding.ts";

export type Params = Record<string, string | undefined>;

export interface ViewProps {
  params: Params;
}

/** A view and its state live after the `#`, so every one of them has an address. */
export function href(view: string, params: Record<string, string | number | undefined> = {}): string {
  const query = Object.entries(params)
    .filter(([, value]) => value !== undefined && value !== "")
    .map(([key, value]) => `${key}=${encodeURIComponent(String(value)).replace(/%2F|%3A/g, decodeURIComponent)}`);
  return `#/${view}${query.length > 0 ? `?${query.join("&")}` : ""}`;
}

export function go(...target: Parameters<typeof href>): void {
  location.hash = href(...target);
}

export function locatorHref(id: string): string {
  if (id.startsWith("scenario:")) return href("agents", { scenario: id.slice("scenario:".length) });
  return id.startsWith("plan:") ? href("plans") : href("graph", { id });
}

export function placeHref({ file, line }: Location): string {
  const scenario = /^\.trueup\/corpus\/([^/]+)/.exec(file)?.[1];
  return scenario === undefined ? href("source", { path: file, line }) : href("agents", { scenario });
}

export function useRoute(): { view: string; params: Params } {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    const follow = (): void => setHash(location.hash);
    follow();
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  const [, view, query] = /^#?\/?([^?]*)\??(.*)$/s.exec(hash) ?? [];
  return { view: view || "overview", params: Object.fromEntries(new URLSearchParams(query)) };
}
