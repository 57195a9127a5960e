import { objectOf, parseJson, stringOf } from "./values.ts";

/** How tools and agent frameworks word a failure. Each is anchored, since a result may well be about an error. */
const ERROR_TEXTS = [
  /^[[<(]?(?:(?:tool|mcp|api|http|validation|execution|internal)[ _](?:use_|call )?)?(?:error|exception|failure|failed)(?:$|[:!>\])]|\.(?:\s|$)| ?[-–—(] ?| -?\d{3,}\b)/i,
  /^(?:error|exception) (?:executing|calling|running|invoking|occurred|while|when|during|from |in |(?!handling|logging|reporting|tracking)[a-z]+ing\b[^\n]{0,80}:)/i,
  /^[\w.]{1,80}(?:Error|Exception)(?::|\(|$)/,
  /^(?:an? (?:unexpected |internal )?(?:error|exception) (?:has )?occurred|failed to |unable to |could not )/i,
  /^Traceback \(most recent call last\)/,
  /^Tool (?:call |execution |call execution |\S+ )(?:failed|denied)/i,
  /^(?:Invalid input for tool|Model tried to call unavailable tool)/,
];
/** Pydantic AI and LangGraph end a failed call's result with these. */
const RETRY_REQUEST = /(?:Fix the errors and try again|Please fix your mistakes)\.?$/;

/** OpenAI's formats have no flag for a failed call, so only the result's text can tell. */
export function readsAsError(result: string): boolean {
  const text = result.trim();
  if (text.startsWith("{")) {
    const { error, errors, data, success, ok, isError, is_error, status } = objectOf(parseJson(text));
    if (success === true || ok === true) return false;
    const hasError = typeof error === "object" ? Object.keys(error ?? {}).length > 0 : Boolean(error);
    if (hasError || (Array.isArray(errors) && errors.length > 0 && !data)) return true;
    if (success === false || ok === false || isError === true || is_error === true) return true;
    if (stringOf(status).toLowerCase() === "error") return true;
  }
  const start = text.slice(0, 200).replace(/^"|^❌\s*/u, "");
  return ERROR_TEXTS.some((pattern) => pattern.test(start)) || RETRY_REQUEST.test(text.slice(-60));
}
