// Grids and lists that draw only the rows in view, of which a count or a list would be too short.
import { attribute, boxOf, closest, contains, isVisible, matches, parentOf, renderedText, select } from "../dom";
import { Refusal } from "../outcome";
import { isFilter, type Locator } from "./locator";
import { remembered } from "../still";
import type { Line, Table } from "./tables";

const PAGER = "[class*=pagina i], [class*=paging i], [class*=pager i], nav";
/** In rows. Less may be padding. */
const LEAST_ROOM = 3;
/** A list that draws more items than this draws them all. */
const MOST_DRAWN = 500;
const ROW = "tr, [role=row]";

const wholeTextOf = remembered((element: Element) => element.textContent.trim());

/** A row that only takes up the room of those that are not drawn is none. */
function isDrawn({ rows, cells }: Line): boolean {
  return rows.some(isVisible) && cells.some(({ element }) => element.childElementCount > 0 || renderedText(element) !== "");
}

const DOWN = { size: "height", start: "top", end: "bottom", overflow: "overflowY", whole: "scrollHeight", view: "clientHeight", window: "innerHeight" } as const;
const ACROSS = { size: "width", start: "left", end: "right", overflow: "overflowX", whole: "scrollWidth", view: "clientWidth", window: "innerWidth" } as const;
type Axis = typeof DOWN | typeof ACROSS;

function extentOf(elements: Element[], { start, end }: Axis): number {
  const boxes = elements.map(boxOf);
  return Math.max(0, boxes.reduce((most, box) => Math.max(most, box[end]), -Infinity) - boxes.reduce((least, box) => Math.min(least, box[start]), Infinity));
}

function heightOf(lines: Line[]): number {
  return extentOf(lines.flatMap(({ rows }) => rows), DOWN);
}

/** The count of a list with a pager is that of all its pages. */
function hasPager(list: Element): boolean {
  return Array.from(select(parentOf(parentOf(list) ?? list) ?? list, PAGER)).some(isVisible);
}

/** What scrolls the rows and nothing else, or the table itself if it is the window that scrolls it. */
function panelOf(table: Table, row: Element): Element | undefined {
  const scrolls = (one: Element): boolean => one.scrollHeight > one.clientHeight + 1 && /auto|scroll/.test(getComputedStyle(one).overflowY);
  const panel = closest(row, scrolls);
  if (panel && (contains(table.element, panel) || wholeTextOf(panel) === wholeTextOf(table.element))) return panel;
  return boxOf(table.element).height > innerHeight ? table.element : undefined;
}

function hasRoomForMore(table: Table): boolean {
  const drawn = table.lines.filter(isDrawn);
  const body = drawn.filter(({ part }) => part === "body");
  const row = body.at(-1)?.rows[0];
  const panel = row && panelOf(table, row);
  if (!panel) return false;
  const others = drawn.filter(({ part, rows }) => part !== "body" && rows.some((one) => contains(panel, one)));
  const room = panel.scrollHeight - others.reduce((sum, line) => sum + heightOf([line]), heightOf(body));
  return leavesRoom(body.length, heightOf(body), room, Math.min(panel.clientHeight, innerHeight));
}

/** A list that draws what is in view fills its view. */
function leavesRoom(count: number, extent: number, room: number, view: number): boolean {
  return room > (LEAST_ROOM * extent) / count && extent > view / 2;
}

function countsMore({ element, lines }: Table): boolean {
  const count = Number(attribute(element, "aria-rowcount") ?? 0);
  if (count <= Math.max(lines.length, select(element, ROW).length) || lines.every(({ part }) => part !== "body")) return false;
  return !hasPager(element);
}

const hasUndrawnRows = remembered((table: Table) => hasRoomForMore(table) || countsMore(table));

/** A script keeps room for the other items in pixels. A style sheet may stretch any list. */
function pixelsSet(element: Element, ...names: string[]): number {
  const set = names.map((name) => (element instanceof HTMLElement ? element.style.getPropertyValue(name) : ""));
  return set.reduce((sum, size) => sum + (size.endsWith("px") ? parseFloat(size) : 0), 0);
}

function isSpacer(element: Element, axis: Axis): boolean {
  const isSized = [element, ...element.children].some((one) => pixelsSet(one, axis.size) > 0);
  return isSized && element.textContent.trim() === "" && select(element, "img, svg, input, canvas, video").length === 0;
}

const spacedIn = remembered((axis: Axis) =>
  remembered((parent: Element) => [...parent.children].filter((child) => isSpacer(child, axis)).reduce((sum, spacer) => sum + boxOf(spacer)[axis.size], 0)),
);

function keepsRoomForMore(list: Element, items: Element[], panel: Element | null, axis: Axis): boolean {
  const extent = extentOf(items, axis);
  let room = 0;
  for (let one: Element | null = list; one; one = parentOf(one)) {
    const spaced = spacedIn(axis)(one);
    // Beside the list, less than its own length is a margin.
    if (one === list || spaced > extent) room += spaced;
    // The size of what scrolls is that of the view.
    if (one === panel || /auto|scroll/.test(getComputedStyle(one)[axis.overflow])) break;
    room = Math.max(room, pixelsSet(one, axis.size) - extent, pixelsSet(one, `padding-${axis.start}`, `padding-${axis.end}`));
    // A wrapper holds nothing else, but for a table's headings.
    const around = parentOf(one);
    if (!around || (!matches(around, "table, [role=table], [role=grid]") && wholeTextOf(around) !== wholeTextOf(one))) break;
  }
  const view = panel?.[axis.view] ?? window[axis.window];
  return extent + room > view && leavesRoom(items.length, extent, room, Math.min(view, window[axis.window]));
}

function saysItHasMore(list: Element, items: Element[], panel: Element | null): boolean {
  const grid = closest(list, (one) => attribute(one, "aria-rowcount") !== null);
  if (grid && items.every((item) => matches(item, ROW))) return Number(attribute(grid, "aria-rowcount")) > select(grid, ROW).length && !hasPager(grid);
  const sized = [...select(list, "[aria-setsize]")];
  return panel !== null && sized.some((one) => Number(attribute(one, "aria-setsize")) > sized.length) && !hasPager(panel);
}

function isVirtual(list: Element, axis: Axis): boolean {
  const items = [...list.children].filter((one) => !isSpacer(one, axis) && isVisible(one));
  const clips = (one: Element): boolean => one[axis.whole] > one[axis.view] + 1 && getComputedStyle(one)[axis.overflow] !== "visible";
  const panel = closest(list, (one) => !matches(one, "html, body") && clips(one));
  return items.length > 1 && (saysItHasMore(list, items, panel) || keepsRoomForMore(list, items, panel, axis));
}

/** Fails if these lie in several items of a list that has more than it draws. */
export function requireWholeList(found: Element[]): void {
  // The ends may be headings and footers.
  const [early, late] = [found[Math.floor((found.length - 1) / 3)], found[Math.ceil(((found.length - 1) * 2) / 3)]];
  const list = early && late && early !== late ? closest(parentOf(early), (one) => contains(one, late)) : null;
  // A page's own parts are no items, whatever room it leaves between them.
  if (!list || list === document.body || list.childElementCount > MOST_DRAWN) return;
  if (!isVirtual(list, DOWN) && !isVirtual(list, ACROSS)) return;
  throw new Refusal("failure", "this list draws only the items in view, so there are more than can be found now", [
    'read_table(…), from "std/tables", goes through most grids, if it is given the element that scrolls',
    "drawn(…) gives the matches that are drawn now",
  ]);
}

/** What the locator picks from, since an item that is not drawn may pass its filter too. */
export function withoutFilter(locator: Locator): Locator {
  if (isFilter(locator)) return withoutFilter(locator.parts[0]);
  if (locator.kind !== "inside") return locator;
  const inner = withoutFilter(locator.parts[0]);
  return inner === locator.parts[0] ? locator : { ...locator, parts: [inner, locator.parts[1]] };
}

/** Whether a position among these, counted from the first, is one among all of the rows. */
export function startAtTop([first]: Element[]): boolean {
  return !first || closest(first, (one) => one.scrollTop > 0 && one !== document.scrollingElement) === null;
}

let searched: Set<Table> | undefined;

/** For a search that goes through the rows of a table, and not just through one. */
export function noteSearched(table: Table): void {
  searched?.add(table);
}

/** What `search` finds. It fails if `needsAllRows` says that the answer rests on rows that are not drawn. */
export function amongAllRows(search: () => Element[], needsAllRows: (found: Element[]) => boolean): Element[] {
  const outer = searched;
  const tables = (searched = new Set<Table>());
  try {
    const found = search();
    if (tables.size === 0 || !needsAllRows(found) || ![...tables].some(hasUndrawnRows)) return found;
  } finally {
    searched = outer;
    for (const table of tables) noteSearched(table);
  }
  throw new Refusal("failure", "this grid draws only some of its rows, so `column` cannot give them all", [
    'read_table(…), from "std/tables", scrolls through it',
  ]);
}
