// Whether an item that has changed in place still shows the same record, or has been given another one.
import { attribute, matches, renderedText, select } from "../dom";

/** The rows of a list, and what they showed when it was read. `texts` may go on with those of other rows nearby. */
export interface Listing {
  rows: Element[];
  texts: string[];
  /** For each word, how many of the texts have it. */
  tally?: Map<string, number>;
}

const controls = "a, button, summary, label, [role=button], [role=link], [role=switch], [role=tab]";

// These count inputs, so that each says which was the last of its kind.
let inputs = 0;
const lastInside = new WeakMap<EventTarget, number>();
const lastOn = new WeakMap<EventTarget, number>();

const listed = new WeakSet<EventTarget>();
/** Those that a step last acted in. What is typed next is for them, even if it goes into a dialog. */
let rowsInHand: EventTarget[] = [];
const lastTyped = new WeakMap<EventTarget, { at: number; text: string }>();

function noteInput(event: Event): void {
  const path = event.composedPath();
  inputs++;
  if (path.some((node) => listed.has(node))) rowsInHand = path.filter((node) => listed.has(node));
  const [field] = path;
  if (event instanceof InputEvent && field instanceof Element) {
    const text = "value" in field ? String(field.value) : renderedText(field);
    for (const row of rowsInHand) lastTyped.set(row, { at: inputs, text });
  }
  for (const node of path) lastInside.set(node, inputs);
  const pressed = path.find((node) => node instanceof Element && matches(node, controls)) ?? path[0];
  if (pressed) lastOn.set(pressed, inputs);
}

/** Gives a mark, for `isSameRecord` to tell the inputs that come after it. */
export function watchInputs(rows: Element[]): number {
  for (const row of rows) listed.add(row);
  for (const root of new Set(rows.map((row) => row.getRootNode()))) {
    for (const type of ["pointerdown", "click", "keydown", "input"]) root.addEventListener(type, noteInput, true);
  }
  return inputs;
}

function wordsOf(text: string): Set<string> {
  const withoutAges = text.replace(/\b\d+ ?\p{L}+ ago\b/gu, "");
  return new Set(withoutAges.match(/[\p{L}\p{M}\p{N}]+(?:[-.,:/@_][\p{L}\p{M}\p{N}]+)*/gu));
}

/** Its text, and what it holds in fields, pictures and links. Long parameters are left out, since they may be tokens that change. */
export function fullTextOf(row: Element): string {
  const parts = [row, ...select(row, "input, textarea, img, a, [aria-label], [title]")].flatMap((one) => [
    matches(one, "input:not([type=password], [type=hidden]), textarea") ? (one as HTMLInputElement).value : null,
    ...["alt", "aria-label", "title"].map((name) => attribute(one, name)),
    ...["href", "src"].map((name) => attribute(one, name)?.slice(0, 500).replace(/=[^&]{13,}/g, "")),
  ]);
  return [renderedText(row), ...parts.filter(Boolean)].join(" ");
}

/** Whether it shows what was last typed for it, after the mark `since`. */
export function showsTyping(row: Element, since: number): boolean {
  const typed = lastTyped.get(row);
  if (!typed || typed.at <= since) return false;
  const now = wordsOf(fullTextOf(row));
  return [...wordsOf(typed.text)].every((word) => now.has(word));
}

/** It may be the row's place in the list, which stays when the record goes. */
function isRank(word: string): boolean {
  return /^\d{1,3}$/.test(word);
}

/** The words that told a row from the others, and those of them that name its record. */
function marksOf(listing: Listing, at: number): { marks: string[]; key: string[] } {
  const { texts } = listing;
  if (!listing.tally) {
    listing.tally = new Map();
    for (const word of texts.flatMap((text) => [...wordsOf(text)])) listing.tally.set(word, (listing.tally.get(word) ?? 0) + 1);
  }
  const { tally } = listing;
  const words = [...wordsOf(texts[at] ?? "")];
  const own = words.filter((word) => tally.get(word) === 1);
  // "Ann Lee" beside "Ann Kim" and "Bob Lee" is known only by both words.
  const marks = own.length > 0 ? own : words.filter((word) => tally.get(word) !== texts.length);
  const key = own.length > 0 ? own.slice(0, own.findIndex((word) => !isRank(word)) + 1 || own.length) : marks;
  // With nothing to compare it with, its first word may be a caption, as in "Order 1042".
  const number = texts.length === 1 ? words.filter((word) => /\d/.test(word)).slice(0, 1) : [];
  return { marks, key: [...key, ...number] };
}

/** `since` is the mark from when the row was listed. */
export function isSameRecord(listing: Listing, at: number, since: number): boolean {
  const row = listing.rows[at];
  if (!row) return false;
  const now = wordsOf(fullTextOf(row));
  const { marks, key } = marksOf(listing, at);
  // Two records may share a first name. Numbers are left out, since an update may change all of them.
  const names = marks.filter((word) => key.includes(word) || !/\d/.test(word));
  if (key.every((word) => now.has(word)) && 2 * names.filter((word) => now.has(word)).length >= names.length) return true;
  if ((lastInside.get(row) ?? 0) <= since) return false;

  // A step has acted on it, and may have changed any one part. But it may also have deleted the record.
  const kept = marks.filter((word) => now.has(word));
  if (listing.texts.length > 1 && !kept.every(isRank)) return true;
  const isOfAnother = (word: string): boolean => !isRank(word) && listing.tally?.get(word) === 1 && !marks.includes(word);
  if (showsTyping(row, since)) return true;
  if ([...now].some(isOfAnother)) return false;
  return (lastOn.get(row) ?? 0) > since || (kept.length > 0 && marks.length - kept.length === 1 && listing.texts.length > 1);
}
