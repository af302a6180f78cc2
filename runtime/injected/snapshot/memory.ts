// Keeps the last reading of a document for as long as the document is as it was.
import { select, shadowOf, tagOf } from "../dom";
import { state } from "../reads";
import { byCss, hasShadowBoundary } from "../locate/search";
import type { Entry } from "./line";

// States that change with no trace in the markup.
const UNMARKED = [":hover", ":focus", ":checked", ":indeterminate", ":modal", ":not(:defined)"];

let last: { signs: unknown[]; scrollers: Element[]; entries: Entry[] } | undefined;

function ruleCount(sheet: CSSStyleSheet): number {
  try {
    return sheet.disabled ? 0 : sheet.cssRules.length;
  } catch {
    return -1;
  }
}

function signsIn(root: Document | ShadowRoot): unknown[] {
  return [
    ...UNMARKED.flatMap((selector) => [selector, ...Array.from(select(root, selector))]),
    ...[...Array.from(root.styleSheets), ...root.adoptedStyleSheets].map(ruleCount),
    // A running animation never compares equal.
    ...root.getAnimations().map(({ playState }) => (playState === "running" ? NaN : playState)),
  ];
}

function signsOf(question: unknown[], scrollers: Element[]): unknown[] {
  const shadows = hasShadowBoundary(document) ? byCss([document], "*").flatMap((one) => shadowOf(one) ?? []) : [];
  const root = document.firstElementChild;
  return [
    ...question,
    state().version,
    innerWidth,
    innerHeight,
    document.readyState,
    Array.from(select(document, "img")).filter((image) => image instanceof HTMLImageElement && image.complete).length,
    // Whatever else shows or hides text, such as an edited style rule, changes this.
    root instanceof HTMLElement && tagOf(root) === "html" ? root.innerText : NaN,
    ...scrollers.map((scroller) => scroller.scrollTop),
    ...[document, ...shadows].flatMap(signsIn),
  ];
}

function scrollersIn(entries: Entry[], found: Element[] = []): Element[] {
  for (const { element, details, children } of entries) {
    if (element && details.some(([name]) => name === "scrolled")) found.push(element);
    scrollersIn(children, found);
  }
  return found;
}

/** What `read` gives, which is called only if the page or the question differs from the last time. */
export function remembered(question: unknown[], read: () => Entry[]): Entry[] {
  if (last) {
    const { signs, scrollers, entries } = last;
    const now = signsOf(question, scrollers);
    if (now.length === signs.length && now.every((sign, index) => sign === signs[index])) return entries;
  }
  const entries = read();
  const scrollers = scrollersIn(entries);
  last = { signs: signsOf(question, scrollers), scrollers, entries };
  return entries;
}
