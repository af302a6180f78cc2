// The fields that `fill` has set, which a page may take back later: after a timer, an answer, or a change of focus.
import { isNewSinceInput } from "../activity";
import { attribute, closest, isVisible, matches, renderedText, select } from "../dom";
import { Refusal } from "../outcome";
import { hasTaken } from "./taken";

interface Filled {
  text: string;
  subject: string;
  before: string;
  /** It has lost the focus to the next field, when a page may word its value in any way, as with a date. */
  isLeft?: boolean;
}

const filled = new Map<Element, Filled>();
/** A step that does more than set a control has begun, which may well clear a field. */
let isSpent = false;

function shownBy(field: Element): string {
  return matches(field, "input, textarea") ? (field as HTMLInputElement).value : renderedText(field);
}

export function noteFocusMoved(): void {
  for (const one of filled.values()) one.isLeft = true;
}

export function noteFilling(field: Element, text: string, subject: string): void {
  noteFocusMoved();
  filled.set(field, { text, subject, before: shownBy(field) });
}

export function forgetFilling(field: Element): void {
  filled.delete(field);
}

export function noteOtherInput(): void {
  isSpent = true;
}

/** A field for a scanner or for tags passes its text on to a list, and is empty again. */
export function hasPassedOn(field: Element, text: string): boolean {
  if (shownBy(field) !== "") return false;
  const entries = [...select(document, "li, tr, option, [role=listitem], [role=row], [class*=tag i], [class*=chip i]")];
  return entries.some((entry) => isNewSinceInput(entry, true) && renderedText(entry).toLowerCase().includes(text.trim().toLowerCase()));
}

/** A date may be put in another order, or its month in words, but keeps its numbers. */
function changesNumbers(shown: string, text: string): boolean {
  if (/\p{L}/u.test(shown + text)) return false;
  const [has = [], needs = []] = [shown, text].map((one) => one.match(/\d+/g)?.map(Number) ?? []);
  const isSame = (a: number, b: number): boolean => a === b || (needs.length > 2 && Math.abs(a - b) === 2000);
  return needs.some((number) => number !== 0 && !has.some((other) => isSame(number, other)));
}

function isLost(field: Element, { text, before, isLeft }: Filled): boolean {
  if (hasTaken(field, text)) return false;
  const shown = shownBy(field);
  if (shown !== "") return !isLeft || shown === before || changesNumbers(shown, text);
  if (hasPassedOn(field, text)) filled.delete(field);
  return filled.has(field);
}

/** For the release of a click: whether a button would get it, although its press has just made a field lose its text. */
export function wouldSubmitLoss(pressed: Element): boolean {
  if (filled.size === 0) return false;
  const button = closest(pressed, (one) => matches(one, "button:not([role]), [role=button], input:is([type=submit], [type=button])"));
  const name = button ? renderedText(button) + (attribute(button, "value") ?? "") : "";
  if (/cancel|clear|reset|discard|close|undo|^\P{L}*$/iu.test(name)) return false;
  noteFocusMoved();
  if (![...filled].some(([field, one]) => isLost(field, one))) return false;
  isSpent = false;
  return true;
}

/** Fails once for each loss, unless the script shows by `isKnown` that it has seen it or is about to mend it. */
export function requireFillsKept(isKnown: (field: Element) => boolean, mayGoOn: boolean): void {
  if (isSpent) filled.clear();
  isSpent = false;
  for (const [field, one] of filled) {
    if (!isVisible(field) || !isLost(field, one)) continue;
    const isExcused = isKnown(field);
    if (!isExcused && mayGoOn) continue;
    filled.delete(field);
    if (!isExcused) throw new Refusal("failure", `${one.subject} has lost the text that \`fill\` gave it`, ["the page dropped or changed it afterwards; `type` sends keys with no such check"]);
  }
}
