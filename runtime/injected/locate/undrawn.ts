// Grids that draw only the rows in view, of which a count or a list would be too short.
import { attribute, boxOf, closest, contains, isVisible, parentOf, renderedText, select } from "../dom";
import { Refusal } from "../outcome";
import type { Line, Table } from "./tables";

const PAGER = "[class*=pagina i], [class*=paging i], [class*=pager i], nav";
/** In rows. Less may be padding. */
const LEAST_ROOM = 3;

/** A row that only takes up the room of those that are not drawn is none. */
function isDrawn({ rows, cells }: Line): boolean {
  return rows.some(isVisible) && cells.some(({ element }) => element.childElementCount > 0 || renderedText(element) !== "");
}

function heightOf(lines: Line[]): number {
  const boxes = lines.flatMap(({ rows }) => rows.map(boxOf));
  const [top, bottom] = [boxes.reduce((least, box) => Math.min(least, box.top), Infinity), boxes.reduce((most, box) => Math.max(most, box.bottom), -Infinity)];
  return Math.max(0, bottom - top);
}

/** What scrolls the rows and nothing else, or the table itself if it is the window that scrolls it. */
function panelOf(table: Table, row: Element): Element | undefined {
  const scrolls = (one: Element): boolean => one.scrollHeight > one.clientHeight + 1 && /auto|scroll/.test(getComputedStyle(one).overflowY);
  const panel = closest(row, scrolls);
  if (panel && (contains(table.element, panel) || panel.textContent.trim() === table.element.textContent.trim())) return panel;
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
  // A grid that draws what is in view fills its view.
  return room > (LEAST_ROOM * heightOf(body)) / body.length && heightOf(body) > Math.min(panel.clientHeight, innerHeight) / 2;
}

/** The count of a grid with a pager is that of all its pages. */
function countsMore({ element, lines }: Table): boolean {
  const count = Number(attribute(element, "aria-rowcount") ?? 0);
  if (count <= Math.max(lines.length, select(element, "tr, [role=row]").length) || lines.every(({ part }) => part !== "body")) return false;
  const around = parentOf(parentOf(element) ?? element) ?? element;
  return !Array.from(select(around, PAGER)).some(isVisible);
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
    if (tables.size === 0 || !needsAllRows(found) || ![...tables].some((table) => hasRoomForMore(table) || countsMore(table))) return found;
  } finally {
    searched = outer;
    for (const table of tables) noteSearched(table);
  }
  throw new Refusal("failure", "this grid draws only some of its rows, so `column` cannot give them all", [
    'read_table(…), from "std/tables", scrolls through it',
  ]);
}
