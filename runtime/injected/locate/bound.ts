// The items of `all`: elements that stay themselves when the page rebuilds or recycles them.
import { version } from "../activity";
import { attribute, closest, matches, parentOf, renderedText, tagOf } from "../dom";
import { fullTextOf, isSameRecord, showsTyping, watchInputs, type Listing } from "./identity";
import type { BoundLocator } from "./locator";
import { elementOf, refOf } from "./refs";
import { remembered } from "../still";

// A signature is "LEVELS:HASH", a hash of what the element and its ancestor that many levels up show.
// With "+" for ":", it also covers their fields, pictures and links, since the text alone did not tell them from the others.
// One that ends in "~" was shared with another item, so it cannot tell them apart.
const deepestRow = 8;
const rowSelector = "li, tr, article, [role=row], [role=listitem], [role=article]";

const mostEntries = 64;

interface Binding extends Listing {
  version: number;
  signatures: Map<string, Element>;
}

/** For each element, the last list in which it had each of its signatures, the oldest first. */
const entries = new WeakMap<Element, { signature: string; binding: Binding; at: number; since: number }[]>();

function entryOf(element: Element | null, signature: string): { binding: Binding; at: number; since: number } | undefined {
  return element ? entries.get(element)?.find((one) => one.signature === signature) : undefined;
}

function hash(text: string): string {
  let low = 0x811c9dc5;
  let high = 0x1b873593;
  for (let at = 0; at < text.length; at++) {
    low = Math.imul(low ^ text.charCodeAt(at), 0x01000193);
    high = Math.imul(high ^ text.charCodeAt(at), 0x5bd1e995) ^ (high >>> 15);
  }
  return (low >>> 0).toString(36) + (high >>> 0).toString(36);
}

const shownBy = remembered(renderedText);

const heldBy = remembered(fullTextOf);

const markedText = (element: Element): string =>
  [tagOf(element), ...["aria-label", "alt", "title", "href"].map((name) => attribute(element, name)), shownBy(element)].join("\n");

const hashes = {
  ":": remembered((element: Element) => hash(markedText(element))),
  "+": remembered((element: Element) => hash(`${markedText(element)}\n${heldBy(element)}`)),
  // Without the small numbers, which may be ranks. No signature is of this kind.
  "-": remembered((element: Element) => hash(markedText(element).replace(/\b\d{1,3}\b/g, ""))),
};
type Kind = keyof typeof hashes;

function above(element: Element, levels: number): Element {
  let row = element;
  for (let level = 0; level < levels; level++) row = parentOf(row) ?? row;
  return row;
}

function sign(element: Element, levels: number, kind: Kind): string {
  const hashOf = hashes[kind];
  return String(levels) + kind + (levels === 0 ? hashOf(element) : hash(hashOf(element) + hashOf(above(element, levels))));
}

/** Its signature now, made in the way that `signature` was. */
function signLike(signature: string, element: Element): string {
  return sign(element, parseInt(signature), signature.includes("+") ? "+" : ":");
}

function levelsToRow(element: Element): number {
  let levels = -1;
  const row = closest(element, (one) => ++levels > deepestRow || matches(one, rowSelector));
  return row && levels <= deepestRow ? levels : 0;
}

/** Each item's record is its row, if it has one to itself, and otherwise what its signature covers. */
function listingOf(elements: Element[], signatures: string[]): Listing {
  const levels = signatures.map((signature) => parseInt(signature));
  let rows = elements.map((one, at) => above(one, Math.max(levelsToRow(one), levels[at] ?? 0)));
  if (new Set(rows).size < rows.length) rows = elements.map((one, at) => above(one, levels[at] ?? 0));
  const [alone] = rows.length === 1 ? rows : [];
  const beside = [alone?.previousElementSibling, alone?.nextElementSibling].flatMap((one) => (one && matches(one, rowSelector) ? [one] : []));
  return { rows, texts: [...rows, ...beside].map((one, at) => (signatures[at]?.includes("+") ? heldBy(one) : shownBy(one))) };
}

/** A reference and a signature for each element. */
export function bind(elements: Element[]): [reference: string, signature: string][] {
  const known = new Map<string, (string | undefined)[]>();
  /** The signature of each element that shares it with no other. */
  const unique = (levels: number, kind: Kind): (string | undefined)[] => {
    let found = known.get(String(levels) + kind);
    if (found) return found;
    // The longer look is only for those that the shorter one has left alike.
    const settled = kind === "+" ? unique(levels, "-") : [];
    const all = elements.map((one, at) => (settled[at] ? "" : sign(one, levels, kind)));
    const tally = new Map<string, number>();
    for (const one of all) tally.set(one, (tally.get(one) ?? 0) + 1);
    found = all.map((one) => (tally.get(one) === 1 ? one : undefined));
    known.set(String(levels) + kind, found);
    return found;
  };

  const signatures = elements.map((element, at) => {
    // Something that is alone in its list is known by its row; one that differs from its peers, by itself.
    for (let levels = elements.length === 1 ? levelsToRow(element) : 0; levels <= deepestRow; levels++) {
      const signature = unique(levels, "-")[at] ? sign(element, levels, ":") : unique(levels, "+")[at];
      if (signature) return signature;
    }
    return `${sign(element, 0, ":")}~`;
  });
  const binding = { ...listingOf(elements, signatures), version: version(), signatures: new Map<string, Element>() };
  const now = watchInputs(binding.rows);
  return elements.map((element, at) => {
    const signature = signatures[at] ?? "";
    binding.signatures.set(signature, element);
    const others = entries.get(element)?.filter((one) => one.signature !== signature) ?? [];
    const since = entryOf(element, signature)?.since ?? now;
    entries.set(element, [...others.slice(1 - mostEntries), { signature, binding, at, since }]);
    return [refOf(element), signature];
  });
}

/** Whether an item is on the page as it was when it was bound. */
export function isStillItself(reference: string, signature: string): boolean {
  const element = elementOf(reference);
  if (!element || !signature) return element !== null;
  // A script can set a field's value with no sign of a change.
  if (!signature.includes("+") && isUntouched(reference, signature)) return true;
  return signLike(signature, element) === signature.replace("~", "");
}

/** Whether nothing at all has changed in its document since it got this signature. */
export function isUntouched(reference: string, signature: string): boolean {
  const element = elementOf(reference);
  const binding = entryOf(element, signature)?.binding;
  return binding?.version === version() && binding.signatures.get(signature) === element;
}

/** The element that `locator` is bound to, or the one that has taken over its content. */
export function findBound(locator: BoundLocator, peers: () => Element[]): Element[] {
  const element = elementOf(locator.name);
  const same = element ? [element] : [];
  const signature = locator.text;
  if (signature === undefined || isStillItself(locator.name, signature)) return same;

  const entry = entryOf(element, signature);
  const isSame = (): boolean => entry !== undefined && isSameRecord(entry.binding, entry.at, entry.since);
  // Another row may have the value that was typed over, and is no successor for that.
  const row = entry?.binding.rows[entry.at];
  if (entry && row && signature.includes("+") && showsTyping(row, entry.since) && isSame()) return same;

  const isShared = signature.endsWith("~");
  const successors = isShared ? [] : peers().filter((peer) => signLike(signature, peer) === signature);
  if (successors.length === 1) return successors;
  if (!element || !entry) return [];
  // A list may give an element to another record: one of the other items, or a new one.
  const showsAnotherItem = !isShared && entry.binding.signatures.has(signLike(signature, element));
  return !showsAnotherItem && isSame() ? same : [];
}
