// Numbers and statuses as people read them.
import { h } from "./dom";
import type { Request, Status, Usage } from "./model";

const SIGNS: Record<Status, string> = { passed: "✓", failed: "✕", interrupted: "!", flaky: "↻", skipped: "–", not_run: "·" };

export const wordFor = (status: Status): string => status.replace("_", " ");
export const capital = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export function signOf(status: Status): HTMLElement {
  return h("span.sign", { "data-status": status, role: "img", "aria-label": wordFor(status) }, SIGNS[status]);
}

export function outcomeOf({ error, status }: Request): string {
  return error.replace("net::ERR_", "") || (status > 0 ? String(status) : "pending");
}

export function timeText(ms: number): string {
  if (ms < 1000) return `${ms} ms`;
  return ms < 120_000 ? `${(ms / 1000).toFixed(1)} s` : `${Math.floor(ms / 60_000)} m ${Math.floor(ms / 1000) % 60} s`;
}

export function sizeText(bytes: number): string {
  if (bytes < 1000) return `${bytes} B`;
  return bytes < 1e6 ? `${(bytes / 1000).toFixed(1)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export function tokensText(usage: Usage): string {
  const cached = usage.cached_tokens > 0 ? ` (${usage.cached_tokens.toLocaleString("en")} cached)` : "";
  return `${counted(usage.input_tokens, "token")} in${cached}, ${usage.output_tokens.toLocaleString("en")} out`;
}

/** When something ran, as a part of the whole attempt. */
export function spanOf(start: number, duration: number, whole: number): HTMLElement {
  const share = (ms: number): string => `${Math.min(100, (100 * ms) / Math.max(1, whole))}%`;
  const bar = h("span");
  bar.style.left = `min(${share(start)}, 100% - 3px)`;
  bar.style.width = share(duration);
  return h("span.span", { title: `From ${timeText(start)}` }, bar);
}
