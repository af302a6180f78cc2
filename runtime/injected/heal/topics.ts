// What a control is about when its own name does not say: its month, its column, its group or its drawing.
import { nameOf } from "../aria/names";
import { attribute, closest, collapse, matches, parentOf, renderedText, select, tagOf, textContentOf } from "../dom";
import { asKey, isFleeting, MONTH } from "./steady";

const LONGEST_TOPIC = 80;
/** A month's grid with its title, and not the page around it. */
const LONGEST_CALENDAR = 1500;
const MONTH_TITLE = new RegExp(`(?<![a-z])(${MONTH})\\s*(\\d{4})`, "i");

/** The month that a day is in, as "Mar 2020". */
function monthOf(day: Element): string {
  for (let step = parentOf(day), depth = 0; step && depth < 8; step = parentOf(step), depth++) {
    const text = textContentOf(step) ?? "";
    if (text.length > LONGEST_CALENDAR) break;
    const [, month, year = ""] = MONTH_TITLE.exec(text.replace(/(?<=[a-z])(?=[A-Z])/g, " ")) ?? [];
    if (month) return `${month.slice(0, 3)} ${year}`;
  }
  return "";
}

function columnOf(element: Element): string {
  const cell = Element.prototype.closest.call(element, "td");
  const header = cell instanceof HTMLTableCellElement ? cell.closest("table")?.rows[0]?.cells[cell.cellIndex] : undefined;
  return header && tagOf(header) === "th" ? asKey(renderedText(header)).slice(0, LONGEST_TOPIC) : "";
}

/** The month of a bare day, or the column of a box with no name. */
export function gridOf(element: Element, name: string): string {
  if (/^[0-3]?\d$/.test(name)) return matches(element, "td,td *,[role=gridcell],[class*=day i]") ? monthOf(element) : "";
  return name === "" && matches(element, "[type=checkbox],[type=radio]") ? columnOf(element) : "";
}

/** The first lasting text in `scope` ahead of `end`, leaving out what is typed and what is in `skipped`. */
function firstTextOf(scope: Element, end: Element, skipped: string): string {
  const walker = document.createTreeWalker(scope, NodeFilter.SHOW_TEXT | NodeFilter.SHOW_ELEMENT);
  for (let node = walker.nextNode(), count = 0; node && node !== end && count < 40; node = walker.nextNode(), count++) {
    const [text, holder] = [node instanceof Text ? collapse(node.data) : "", parentOf(node)];
    if (text && holder && !isFleeting(text) && !matches(holder, `script,style,:read-write,${skipped}`)) return text;
  }
  return "";
}

/** In a tree, the title of the node above the element's own. */
export function branchOf(element: Element): string {
  const list = Element.prototype.closest.call(element, "li>ul,li>ol");
  const title = list?.parentElement ? firstTextOf(list.parentElement, list, "option") : "";
  return title.length <= LONGEST_TOPIC ? asKey(title) : "";
}

/** The first text of a row that no markup calls one: it has a sibling of its tag and class. */
function lineOf(element: Element): string {
  for (let step = parentOf(element), depth = 0; step && depth < 3; step = parentOf(step), depth++) {
    const [line, style] = [step, attribute(step, "class")];
    const isAlike = (other: Element | null): boolean => other instanceof Element && attribute(other, "class") === style;
    if (!style || !(isAlike(line.previousElementSibling) || isAlike(line.nextElementSibling))) continue;
    const text = firstTextOf(line, element, ":is(a,button,select),:is(a,button,select) *");
    if (text) return text;
  }
  return "";
}

/** The title of the branch, the line or the named group that the control is in. */
export function topicOf(element: Element, isButton: boolean): string {
  const group = closest(parentOf(element), (one) => matches(one, "fieldset,[role=group],[role=radiogroup],[role=tabpanel]"));
  const topic = branchOf(element) || (isButton ? lineOf(element) : "") || (group ? nameOf(group) : "");
  return topic.length <= LONGEST_TOPIC ? asKey(topic) : "";
}

/** A digest of the shapes of its inline icon. */
export function drawingOf(element: Element): string {
  const shapes = Array.from(select(element, "path,polygon,polyline")).slice(0, 4);
  const outline = shapes.map((shape) => attribute(shape, "d") ?? attribute(shape, "points") ?? "").join("");
  let digest = 0;
  for (let at = 0; at < outline.length; at++) digest = (Math.imul(digest, 31) + outline.charCodeAt(at)) >>> 0;
  return outline && digest.toString(36);
}
