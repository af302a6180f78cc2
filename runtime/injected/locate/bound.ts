// The items of `all`: elements that stay themselves when the page rebuilds or recycles them.
import { version } from "../activity";
import { attribute, closest, matches, parentOf, renderedText, tagOf } from "../dom";
import type { BoundLocator } from "./locator";
import { elementOf, refOf } from "./refs";
import { remembered } from "../still";

// A signature is "LEVELS:HASH", a hash of what the element and its ancestor that many levels up show.
// One that ends in "~" was shared with another item, so it cannot tell them apart.
const deepestRow = 8;
const rows = "li, tr, article, [role=row], [role=listitem], [role=article]";

const bindings = new WeakMap<Element, { version: number; signatures: Map<string, Element> }>();

function hash(text: string): string {
  let low = 0x811c9dc5;
  let high = 0x1b873593;
  for (let at = 0; at < text.length; at++) {
    low = Math.imul(low ^ text.charCodeAt(at), 0x01000193);
    high = Math.imul(high ^ text.charCodeAt(at), 0x5bd1e995) ^ (high >>> 15);
  }
  return (low >>> 0).toString(36) + (high >>> 0).toString(36);
}

const hashOf = remembered((element: Element): string => {
  const marks = ["aria-label", "alt", "title", "href"].map((name) => attribute(element, name));
  return hash([tagOf(element), ...marks, renderedText(element)].join("\n"));
});

function sign(element: Element, levels: number): string {
  let row = element;
  for (let level = 0; level < levels; level++) row = parentOf(row) ?? row;
  return `${String(levels)}:${levels === 0 ? hashOf(element) : hash(hashOf(element) + hashOf(row))}`;
}

function levelsToRow(element: Element): number {
  let levels = -1;
  const row = closest(element, (one) => ++levels > deepestRow || matches(one, rows));
  return row && levels <= deepestRow ? levels : 0;
}

/** A reference and a signature for each element. */
export function bind(elements: Element[]): [reference: string, signature: string][] {
  const byLevels: (string | undefined)[][] = [];
  /** The signature of each element that shares it with no other. */
  const uniqueAt = (levels: number): (string | undefined)[] => {
    const signatures = elements.map((one) => sign(one, levels));
    const tally = new Map<string, number>();
    for (const one of signatures) tally.set(one, (tally.get(one) ?? 0) + 1);
    return signatures.map((one) => (tally.get(one) === 1 ? one : undefined));
  };

  const binding = { version: version(), signatures: new Map<string, Element>() };
  return elements.map((element, at) => {
    // Something that is alone in its list is known by its row; one that differs from its peers, by itself.
    let levels = elements.length === 1 ? levelsToRow(element) : 0;
    let signature: string | undefined;
    for (; !signature && levels <= deepestRow; levels++) signature = (byLevels[levels] ??= uniqueAt(levels))[at];
    signature ??= `${sign(element, 0)}~`;
    binding.signatures.set(signature, element);
    bindings.set(element, binding);
    return [refOf(element), signature];
  });
}

/** Whether an item is on the page as it was when it was bound. */
export function isStillItself(reference: string, signature: string): boolean {
  const element = elementOf(reference);
  if (!element || !signature || signature.endsWith("~")) return element !== null;
  return isUntouched(reference, signature) || sign(element, parseInt(signature)) === signature;
}

/** Whether nothing at all has changed in its document since it got this signature. */
export function isUntouched(reference: string, signature: string): boolean {
  const element = elementOf(reference);
  const binding = element && bindings.get(element);
  return binding?.version === version() && binding.signatures.get(signature) === element;
}

/** The element that `locator` is bound to, or the one that has taken over its content. */
export function findBound(locator: BoundLocator, peers: () => Element[]): Element[] {
  const element = elementOf(locator.name);
  const same = element ? [element] : [];
  const signature = locator.text;
  if (signature === undefined || signature.endsWith("~") || isStillItself(locator.name, signature)) return same;

  const levels = parseInt(signature);
  const successors = peers().filter((peer) => sign(peer, levels) === signature);
  if (successors.length === 1) return successors;
  // An element that now shows another item's content was recycled. Any other change is its own.
  const owner = element && bindings.get(element)?.signatures.get(sign(element, levels));
  return owner && owner !== element ? [] : same;
}
