// Whether a field has taken the text that `fill` gave it. It may format the text, but not lose or change any.
import { isConnected, isVisible, parentOf, renderedText, select } from "../dom";

/** What formatting leaves alone. */
function essence(text: string): string {
  return text.normalize("NFKC").replace(/[\s\-‐–_.,:/()+\u200b-\u200f\u2060\ufeff]/g, "").toLowerCase();
}

/** The numbers that a text may stand for, with a point or a comma before the decimals. */
function readings(text: string): number[] {
  const sign = /[-−(]/.test(text) ? -1 : 1;
  const digits = text.replace(/[^\d.,]/g, "");
  // The last group of thousands has three digits.
  const withPoint = /,\d{1,2}(\.|$)/.test(digits) ? [] : [digits.replaceAll(",", "")];
  const withComma = /\.\d{1,2}(,|$)/.test(digits) ? [] : [digits.replaceAll(".", "").replace(",", ".")];
  return /\d/.test(digits) ? [...withPoint, ...withComma].map((one) => sign * Number(one)) : [];
}

/** Such as "12,50" or "$1,234.50", but no date. */
function hasCents(text: string): boolean {
  return /^\D{0,4}(\d+|\d{1,3}([.,'\s]\d{3})+)[.,]\d{1,2}\D{0,4}$/.test(text);
}

/** A mask may add this many characters, such as a country's code or a unit. */
const mostAdded = 4;

export function isFormatted(shown: string, wanted: string): boolean {
  if (shown === wanted) return true;
  if (/^[-+]?\d[\d.,]*$/.test(wanted) && (hasCents(wanted) || hasCents(shown)) && !/\d[:/]\d/.test(shown)) {
    return readings(wanted).some((one) => readings(shown).includes(one));
  }
  if (/^[-+]?\d*\.?\d+$/.test(wanted) && !/\p{L}{4}/u.test(shown)) {
    const isSame = readings(shown).includes(Number(wanted));
    // Without its sign or its point, it is another number.
    if ((isSame && wanted.length < 16) || /[-.]/.test(wanted)) return isSame;
  }
  const [has, needs] = [essence(shown), essence(wanted)];
  if (needs === "") return /^[^\p{L}1-9]*$/u.test(has);
  const isVeiled = has.length === needs.length && has.split("").every((one, at) => one === needs[at] || "•●*".includes(one));
  const at = has.indexOf(needs);
  const after = has.slice(at + needs.length);
  return isVeiled || (at >= 0 && has.length - needs.length <= mostAdded && !/[1-9]/.test(after));
}

function isField(element: Element): element is HTMLInputElement | HTMLTextAreaElement {
  return element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
}

/** A field that completes what is typed selects what it has added. */
function typedInto(field: Element): string[] {
  if (!isField(field)) return [renderedText(field)];
  const { value, selectionStart, selectionEnd } = field;
  return selectionStart && selectionEnd === value.length ? [value, value.slice(0, selectionStart)] : [value];
}

/** A rich editor turns signs such as `#` and `*` into styles, and a long one draws only the part in view. */
function isInEditor(shown: string, wanted: string): boolean {
  const [has = "", needs = ""] = [shown, wanted].map((text) => text.replace(/[^\p{L}\p{N}]/gu, "").toLowerCase());
  return has === needs || (wanted.split("\n").length > 20 && has.length > 100 && needs.includes(has.slice(-100)));
}

/** The boxes of a code share out its digits, and a field for tags moves them into chips beside it. */
function isBeside(field: Element, wanted: string): boolean {
  let widget = parentOf(field);
  const needs = essence(wanted);
  for (let level = 0; widget && widget !== document.body && level < 3 && needs !== ""; level++, widget = parentOf(widget)) {
    const fields = [...select(widget, "input")].filter(isField).filter(isVisible);
    if (fields.length > 1) return essence(fields.map((one) => one.value).join("")) === needs;
    if (isField(field) && field.value === "" && /[,;\s]/.test(wanted) && essence(renderedText(widget)).includes(needs)) return true;
  }
  return false;
}

/** One that has gone, as the last box of a code does, cannot be asked. */
export function hasTaken(field: Element, wanted: string): boolean {
  if (!isConnected(field) || typedInto(field).some((shown) => isFormatted(shown, wanted))) return true;
  if (!isField(field)) return isInEditor(renderedText(field), wanted);
  return !isVisible(field) || isBeside(field, wanted);
}
