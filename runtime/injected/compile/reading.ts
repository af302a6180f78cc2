// Readings as they travel to the runtime; runtime/agent/routine.hpp has the same shape.
import { checkedState } from "../aria/states";
import { attribute, isVisible, renderedText } from "../dom";
import { locate, preferVisible } from "../locate/locate";
import type { Locator, Wanted } from "../locate/locator";
import type { Scope } from "../locate/search";
import { whyDisabled } from "../locate/target";

type Read = "text" | "value" | "attribute" | "count" | "visible" | "enabled" | "checked" | "url" | "title";

export interface Reading {
  kind: Read | "number" | "capture" | "lower" | "joined" | "matches" | "equals" | "negation" | "object" | "each";
  /** If there is none, the row or the scope itself. */
  target?: Locator;
  argument?: string;
  parts?: Reading[];
  field?: string;
}

export const css = (text: string): Locator => ({ kind: "css", text });
export const inside = (inner: Locator, scope: Locator): Locator => ({ kind: "inside", parts: [inner, scope] });
export const containing = (among: Locator, text: Wanted): Locator => ({ kind: "containing", text, parts: [among] });
export const pattern = (source: string): Wanted => ({ source, flags: "" });
export const applied = (kind: Reading["kind"], part: Reading, argument?: string): Reading => ({
  kind,
  argument,
  parts: [part],
});

/** Close to what a script's `number` gives. The runtime has the last word, as it checks each reading. */
export function numberIn(text: string): number | undefined {
  const [, before = "", written] = /^(\D*)(\d+(?:[.,'’\s]\d+)*)\D*$/.exec(text) ?? [];
  if (written === undefined || /\s(?!\d{3}(?!\d))/.test(written)) return undefined;
  const isGrouped =
    /^[1-9]\d{0,2}(?:,\d{3})+$|^[1-9]\d{0,2}(?:\.\d{3}){2,}$/.test(written) || /^[1-9]\d{0,2}\.\d{3}\s?€/.test(text);
  const [, whole = written, fraction = ""] = (isGrouped ? null : /^(.*)[.,](\d+)$/.exec(written)) ?? [];
  const size = Number(`${whole.replace(/\D/g, "")}.${fraction}`);
  return /(?:^|\P{L})[-−–]\p{Sc}?$/u.test(before) ? -size : size;
}

function read({ kind, target, argument = "" }: Reading, root: Scope): unknown {
  const found = target ? locate(target, root) : root instanceof Element ? [root] : [];
  if (kind === "count") return found.filter(isVisible).length;
  if (kind === "visible") return found.some(isVisible);
  const [element, second] = preferVisible(found);
  if (!element || second) return second ? undefined : null;
  if (kind === "attribute") return attribute(element, argument);
  if (kind === "checked") return checkedState(element) === null ? undefined : checkedState(element) === true;
  if (kind === "enabled") return whyDisabled(element) === null;
  return kind === "value" ? (element as HTMLInputElement).value : renderedText(element);
}

/** The value in `root` of a reading of one text, number or boolean; `undefined` where a script would fail. */
export function tryOut(reading: Reading, root: Scope): unknown {
  const { kind, argument = "", parts: [part] = [] } = reading;
  if (!part) return read(reading, root);
  const value = tryOut(part, root);
  if (typeof value === "boolean") return !value;
  if (typeof value !== "string") return value;
  if (kind === "number") return numberIn(value);
  if (kind === "capture") return new RegExp(argument).exec(value)?.[1];
  if (kind === "lower") return value.toLowerCase();
  if (kind === "joined") return value.replaceAll(" ", argument);
  return kind === "matches" ? new RegExp(argument).test(value) : value === argument;
}
