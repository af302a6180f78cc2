// What a control is about when its own name does not say: its month, its column, its group or its drawing.
import { nameOf } from "../aria/names";
import {
  attribute,
  childrenOf,
  closest,
  collapse,
  isVisible,
  matches,
  parentOf,
  renderedText,
  select,
  tagOf,
  textContentOf,
} from "../dom";
import { digestOf } from "./digest";
import { asKey, isFleeting, isState, lastingClasses } from "./steady";
import { fold, wordsOf } from "./words";

const LONGEST_TOPIC = 80;
/** A month's grid with its title, and not the page around it. */
const LONGEST_CALENDAR = 3000;
const DAY = "td,td *,[role=gridcell],[role=gridcell] *,[class*=day i],[class*=date i],[class*=calendar i] *";
const YEAR = /(?<!\d)\d{4}(?!\d)/;

/** With what its fields show, since a calendar's month and year are often fields. */
function shownText(node: Node): string {
  if (node instanceof Text) return node.data;
  if (!(node instanceof Element) || !isVisible(node)) return "";
  if (node instanceof HTMLSelectElement) return node.selectedOptions[0]?.text ?? "";
  if (node instanceof HTMLInputElement) return node.type === "number" ? node.value : "";
  return collapse(childrenOf(node).map(shownText).join(" "));
}

/** The smallest part of `scope` that has a year and more, as in "März 2020" or "2020年 3月". */
function titleIn(scope: Element): string {
  const text = shownText(scope);
  if (!YEAR.test(text) || !/\p{L}{2}|\d/u.test(text.replace(YEAR, ""))) return "";
  const inner = childrenOf(scope).map((child) => (child instanceof Element ? titleIn(child) : ""));
  return inner.find(Boolean) ?? (text.length <= LONGEST_TOPIC ? text : "");
}

/** Whether it holds the days of a month, whatever their tags. */
function holdsDays(scope: Element): boolean {
  if (!/28/.test(textContentOf(scope) ?? "")) return false;
  const texts = new Set(Array.from(select(scope, "*"), (part) => Number(textContentOf(part))));
  return Array.from({ length: 28 }, (_, at) => at + 1).every((day) => texts.has(day));
}

/** The nearest words ahead of the days, other than those of the week's seven. */
function headingOf(days: Element): string {
  const caption = select(days, "caption")[0];
  if (caption) return shownText(caption);
  for (let step: Element | null = days, depth = 0; step && depth < 3; step = parentOf(step), depth++) {
    for (let before = step.previousElementSibling; before instanceof Element; before = before.previousElementSibling) {
      const text = shownText(before);
      if (/\p{L}/u.test(text) && text.split(" ").length < 7) return text;
    }
  }
  return "";
}

/** The title of the calendar that a day is in: a text with a year ahead of the days, or else the text just above them. */
function monthOf(day: Element): string {
  let days: Element | undefined;
  const isMarked = matches(day, DAY);
  for (let step: Element | null = day, depth = 0; step && depth < 14; step = parentOf(step), depth++) {
    if ((textContentOf(step) ?? "").length > LONGEST_CALENDAR) break;
    if (!days && depth < 7 && holdsDays(step)) days = step;
    if (!(isMarked || days) || (matches(step, "td,td>*,tr,[role=row],[role=gridcell]") && !select(step, "td")[7])) continue;
    for (let before = step.previousElementSibling; before instanceof Element; before = before.previousElementSibling) {
      const title = titleIn(before);
      if (title) return title;
    }
  }
  return days ? headingOf(days).slice(0, LONGEST_TOPIC) : "";
}

/** A month or a year may be cut short: "Mar 20" is "March 2020". */
export function isSameGrid(recorded: string, seen: string): boolean {
  const hasYears = YEAR.test(recorded) && YEAR.test(seen);
  const [old, now] = [wordsOf(recorded), wordsOf(seen)];
  const isAlike = (a: string, b: string): boolean =>
    a === b || Number(a) === Number(b) || (/^\p{L}{3}/u.test(a) && b.startsWith(a));
  const covers = (some: string[], all: string[]): boolean =>
    some.every((word) => all.some((other) => isAlike(word, other) || isAlike(other, word)));
  if (hasYears) return covers(old, now) || covers(now, old);
  const short = (title: string): string => fold(title.replace(YEAR, (year) => year.slice(2)));
  return short(recorded) === short(seen) || (YEAR.test(recorded) && now.length > 0 && covers(now, old));
}

function columnOf(element: Element): string {
  const cell = Element.prototype.closest.call(element, "td");
  const header = cell instanceof HTMLTableCellElement ? cell.closest("table")?.rows[0]?.cells[cell.cellIndex] : undefined;
  return header && tagOf(header) === "th" ? asKey(renderedText(header)).slice(0, LONGEST_TOPIC) : "";
}

/** The month of a bare day, or the column of a box with no name. */
export function gridOf(element: Element, name: string): string {
  if (/^[0-3]?\d$/.test(name)) return monthOf(element);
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

/** The name that a grid gives the cell around it, such as an event's day. */
export function cellOf(element: Element): string {
  const cell = closest(parentOf(element), (one) => matches(one, "td,[role=gridcell]"));
  const name = cell && matches(cell, "[aria-label],[aria-labelledby]") ? nameOf(cell) : "";
  return name.length <= LONGEST_TOPIC && /\d/.test(name) ? name : "";
}

/** The first text of a row that no markup calls one: it has a sibling of its tag and class. */
function lineOf(element: Element): string {
  for (let step = parentOf(element), depth = 0; step && depth < 3; step = parentOf(step), depth++) {
    const [line, style] = [step, lastingClasses(step).join()];
    const isAlike = (other: Element | null): boolean => other instanceof Element && (style ? lastingClasses(other).join() === style : attribute(other, "class") === attribute(line, "class"));
    if (!attribute(line, "class") || !(isAlike(line.previousElementSibling) || isAlike(line.nextElementSibling))) continue;
    const text = firstTextOf(line, element, ":is(a,button,select),:is(a,button,select) *");
    if (text) return text;
  }
  return "";
}

/** The title of the branch, the line or the named group that the control is in. */
export function topicOf(element: Element, isButton: boolean): string {
  const group = closest(parentOf(element), (one) => matches(one, "fieldset,[role=group],[role=radiogroup],[role=tabpanel]"));
  const topic = branchOf(element) || cellOf(element) || (isButton ? lineOf(element) : "") || (group ? nameOf(group) : "");
  return topic.length <= LONGEST_TOPIC ? asKey(topic) : "";
}

/** Digests of the icon that style sheets give it or leave in sight, and of the classes that may switch that, as "is-playing" does. */
export function glyphOf(element: Element): string {
  const parts = [element, ...Array.from(select(element, "*")).slice(0, 8)];
  const glyphs = parts.flatMap((part, at) => {
    const isShown = getComputedStyle(part).display !== "none";
    const signs = ["::before", "::after"].map((side) => getComputedStyle(part, side).content);
    return isShown ? signs.filter((sign) => /^"[^"]/.test(sign)) : matches(part, "svg,img,i") ? String(at) : [];
  });
  if (glyphs.length === 0) return "";
  const switches = parts.flatMap((part) => Array.from(part.classList));
  for (let step = parentOf(element), depth = 0; step && depth < 4; step = parentOf(step), depth++)
    switches.push(...Array.from(step.classList).filter(isState));
  return `${digestOf(glyphs.join())} ${digestOf(switches.sort().join())}`;
}

/** A digest of the shapes of its inline icon. */
export function drawingOf(element: Element): string {
  const shapes = Array.from(select(element, "path,polygon,polyline")).slice(0, 4);
  const outline = shapes.map((shape) => attribute(shape, "d") ?? attribute(shape, "points") ?? "").join("");
  let digest = 0;
  for (let at = 0; at < outline.length; at++) digest = (Math.imul(digest, 31) + outline.charCodeAt(at)) >>> 0;
  return outline && digest.toString(36);
}
