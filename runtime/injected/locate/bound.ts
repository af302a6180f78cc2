// The items of `all`: elements that stay themselves when the page rebuilds or recycles them.
import { version } from "../activity";
import { attribute, closest, matches, parentOf, renderedText, tagOf } from "../dom";
import type { BoundLocator } from "./locator";
import { elementOf, refOf } from "./refs";

// A signature is "LEVELS:HASH", a hash of what the element and its ancestor that many levels up show.
// One that ends in "~" was shared with another item, so it cannot tell them apart.
const deepestRow = 8;
const rows = "li, tr, article, [role=row], [role=listitem], [role=article]";

const bindings = new WeakMap<Element, { version: number; signatures: Set<string> }>();

function hash(text: string): string {
  let low = 0x811c9dc5;
  let high = 0x1b873593;
  for (let at = 0; at < text.length; at++) {
    low = Math.imul(low ^ text.charCodeAt(at), 0x01000193);
    high = Math.imul(high ^ text.charCodeAt(at), 0x5bd1e995) ^ (high >>> 15);
  }
  return (low >>> 0).toString(36) + (high >>> 0).toString(36);
}

function signer(): (element: Element, levels: number) => string {
  const shown = new Map<Element, string>();
  const hashOf = (element: Element): string => {
    const marks = ["aria-label", "alt", "title", "href"].map((name) => attribute(element, name));
    const known = shown.get(element) ?? hash([tagOf(element), ...marks, renderedText(element)].join("\n"));
    shown.set(element, known);
    return known;
  };
  return (element, levels) => {
    let row = element;
    for (let level = 0; level < levels; level++) row = parentOf(row) ?? row;
    return `${String(levels)}:${hash(hashOf(element) + hashOf(row))}`;
  };
}

function levelsToRow(element: Element): number {
  let levels = -1;
  const row = closest(element, (one) => ++levels > deepestRow || matches(one, rows));
  return row && levels <= deepestRow ? levels : 0;
}

/** A reference and a signature for each element. */
export function bind(elements: Element[]): [reference: string, signature: string][] {
  const sign = signer();
  const tallies = new Map<number, Map<string, number>>();
  const isUnique = (element: Element, levels: number): boolean => {
    let tally = tallies.get(levels);
    if (!tally) {
      tallies.set(levels, (tally = new Map<string, number>()));
      for (const one of elements) tally.set(sign(one, levels), (tally.get(sign(one, levels)) ?? 0) + 1);
    }
    return tally.get(sign(element, levels)) === 1;
  };

  const binding = { version: version(), signatures: new Set<string>() };
  return elements.map((element) => {
    // Something that is alone in its list is known by its row; one that differs from its peers, by itself.
    let levels = elements.length === 1 ? levelsToRow(element) : 0;
    while (levels <= deepestRow && !isUnique(element, levels)) levels++;
    const signature = levels > deepestRow ? `${sign(element, 0)}~` : sign(element, levels);
    binding.signatures.add(signature);
    bindings.set(element, binding);
    return [refOf(element), signature];
  });
}

/** The element that `locator` is bound to, or the one that has taken over its content. */
export function findBound(locator: BoundLocator, peers: () => Element[]): Element[] {
  const element = elementOf(locator.name);
  const same = element ? [element] : [];
  const signature = locator.text;
  const binding = element && bindings.get(element);
  if (signature === undefined || signature.endsWith("~") || binding?.version === version()) return same;

  const sign = signer();
  const levels = parseInt(signature);
  if (element && sign(element, levels) === signature) return same;
  const successors = peers().filter((peer) => sign(peer, levels) === signature);
  if (successors.length === 1) return successors;
  // An element that now shows another item's content was recycled. Any other change is its own.
  return element && binding?.signatures.has(sign(element, levels)) ? [] : same;
}
