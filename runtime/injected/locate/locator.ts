// Locators as they travel between the runtime and the page; runtime/core/locators.hpp has the same shape.

export interface Pattern {
  source: string;
  flags: string;
  /** The source for Unicode mode, if that spells it differently. */
  translated?: string;
}

/** Text that matches whole, or a pattern that matches anywhere. */
export type Wanted = string | Pattern;

export type Locator =
  | { kind: "css" | "xpath"; text: string }
  | { kind: "text" | "label" | "placeholder" | "alt" | "title" | "testid"; text: Wanted }
  | { kind: "column"; text: Wanted }
  | { kind: "role"; name: string; text?: Wanted }
  | { kind: "containing" | "not containing"; text: Wanted; parts: [Locator] }
  | { kind: "nth"; index: number; parts: [Locator] }
  | { kind: "inside"; parts: [inner: Locator, scope: Locator] }
  | { kind: "being" | "not being"; name: string; parts: [Locator] }
  | { kind: "having" | "not having"; parts: [among: Locator, part: Locator] }
  | { kind: "either"; parts: [first: Locator, fallback: Locator] }
  | { kind: "playwright"; parts: [Locator] }
  | BoundLocator;

/** It keeps some of the matches of its first part, by what each of them holds or is. */
export type Filter = Extract<Locator, { kind: `${"" | "not "}${"containing" | "having" | "being"}` }>;

export function isFilter(locator: Locator): locator is Filter {
  return /(containing|having|being)$/.test(locator.kind);
}

/** One element by its reference. With a signature in `text`, it is found again among `parts[0]` when rebuilt. */
export interface BoundLocator {
  kind: "element";
  name: string;
  text?: string;
  index?: number;
  parts?: [Locator];
}
