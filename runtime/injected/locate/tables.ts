// A table or an ARIA grid as its rows and columns: which places each cell fills, and which rows are headings.
import { version, watch } from "../activity";
import { isOneOf, roleOf } from "../aria/roles";
import { attribute, childrenOf, closest, matches, parentOf, renderedText, rootOf, shadowOf, tagOf } from "../dom";
import { remembered } from "../still";
import { figureIn, markTotals } from "./totals";

export const TABLE = "table:not([role=none], [role=presentation]), [role=table], [role=grid], [role=treegrid]";
export const ROW = "tr, [role=row]";
export const CELL = "td, th, [role=cell], [role=gridcell], [role=columnheader], [role=rowheader]";

/** It fills the columns from `start` up to `end`. */
export interface Cell {
  element: Element;
  start: number;
  end: number;
}

/** One row as it is seen. A grid with pinned columns makes it of several elements. */
export interface Line {
  rows: Element[];
  /** With those that reach down from above. */
  cells: Cell[];
  part: "head" | "body" | "foot";
  /** It is in the body, and could be data or a total. */
  mayBeTotal?: boolean;
  /** The lines of headings that it stands under. */
  headings: Line[];
}

export interface Table {
  element: Element;
  lines: Line[];
  lineOf: Map<Element, Line>;
  /** The rows that each cell reaches into. */
  rowsOf: Map<Element, Element[]>;
  /** The lines of headings at its top. */
  headings: Line[];
  width: number;
}

/** The outermost elements below `parent` that match, other than in a table of their own. As in layout, `display: none` takes no place. */
function partsOf(parent: Element, selector: string, found: Element[] = []): Element[] {
  const shadow = shadowOf(parent);
  if (shadow) watch(shadow);
  for (const child of childrenOf(parent)) {
    if (!(child instanceof Element) || matches(child, TABLE)) continue;
    if (!matches(child, selector)) partsOf(child, selector, found);
    else if (getComputedStyle(child).display !== "none") found.push(child);
  }
  return found;
}

function numberIn(element: Element, name: string): number | undefined {
  const value = parseInt(attribute(element, name) ?? "");
  return value >= 0 ? value : undefined;
}

function spanOf(cell: Element, way: "col" | "row"): number {
  const isNative = cell instanceof HTMLTableCellElement && cell.hasAttribute(`${way}span`);
  const span = isNative ? cell[`${way}Span`] : (numberIn(cell, `aria-${way}span`) ?? 1);
  return span > 0 ? span : way === "row" ? Infinity : 1;
}

/** A cell with the number of lines that it has yet to fill. */
type Reach = [cell: Cell, lines: number];

/** Adds the cells of `row` to `line`, each in the next free place or where it says that it is. */
function place(row: Element, line: Line): Reach[] {
  const above = [...line.cells];
  let next = (numberIn(row, "aria-colindex") ?? 1) - 1;
  return partsOf(row, CELL).map((element) => {
    for (const cell of above) if (cell.start <= next && next < cell.end) next = cell.end;
    const start = (numberIn(element, "aria-colindex") ?? next + 1) - 1;
    next = start + spanOf(element, "col");
    const cell = { element, start, end: next };
    line.cells.push(cell);
    return [cell, spanOf(element, "row") - 1];
  });
}

function partOf(row: Element): Line["part"] {
  const tag = tagOf(parentOf(row) ?? row);
  return tag === "thead" ? "head" : tag === "tfoot" ? "foot" : "body";
}

function linesOf(table: Element): Line[] {
  const lines: Line[] = [];
  const numbered = new Map<number | undefined, Line>();
  let reaches: Reach[] = [];
  let group: Element | null = null;
  for (const row of partsOf(table, ROW)) {
    const rowGroup = closest(row, (one) => one === table || matches(one, "thead, tbody, tfoot, [role=rowgroup]"));
    if (rowGroup !== group) [group, reaches] = [rowGroup, []];
    const index = numberIn(row, "aria-rowindex");
    const twin = numbered.get(index);
    // Some grids number their headings and their body apart, and such rows fill the same columns.
    const isPiece = twin !== undefined && partsOf(row, CELL).every((cell) => isFreeIn(twin, numberIn(cell, "aria-colindex")));
    const line: Line = isPiece ? twin : { rows: [], cells: reaches.map(([cell]) => cell), part: partOf(row), headings: [] };
    if (!isPiece) lines.push(line);
    if (index !== undefined) numbered.set(index, line);
    line.rows.push(row);
    reaches = [...reaches.map(([cell, left]): Reach => [cell, left - 1]), ...place(row, line)].filter(([, left]) => left > 0);
    line.cells.sort((a, b) => a.start - b.start);
  }
  return lines;
}

function isFreeIn(line: Line, column: number | undefined): boolean {
  return column !== undefined && !line.cells.some(({ start, end }) => start < column && column <= end);
}

function isHeading({ element }: Cell): boolean {
  if (attribute(element, "role")) return isOneOf(roleOf(element), "columnheader");
  return matches(element, "th:not([scope^=row i])");
}

/** A row of <th> cells under the headings is data, unless it says otherwise, divides a wide heading, or gives units or filters. */
function continuesHeadings({ cells }: Line, above: Line | undefined): boolean {
  if (!above || above.cells.length === 0 || cells.every(({ element }) => matches(element, "[scope^=col i], [role=columnheader]"))) return true;
  const divides = ({ start, end }: Cell): boolean => cells.some((cell) => start < cell.start && cell.start < end);
  const isUnlabelled = cells.slice(0, 1).every(({ element }) => renderedText(element) === "") && cells.every((cell) => figureIn(cell) === undefined);
  return above.cells.some((cell) => divides(cell) || cells.includes(cell)) || above.cells.length < cells.length || isUnlabelled;
}

/** Outside a <thead>, the first line may have blank cells beside its headings, such as a corner or a checkbox. */
function leadingHeadings(lines: Line[]): Line[] {
  if (lines.some(({ part }) => part === "head")) return lines.filter(({ part }) => part === "head");
  const fits = (line: Line, at: number): boolean =>
    line.cells.some(isHeading) &&
    line.cells.every((cell) => isHeading(cell) || (at === 0 && renderedText(cell.element) === "")) &&
    continuesHeadings(line, lines[at - 1]);
  const end = lines.findIndex((line, at) => line.cells.length > 0 && !fits(line, at));
  return lines.slice(0, end < 0 ? lines.length : end).filter(({ cells }) => cells.length > 0);
}

/** Headings may come again further down, in another order too. Data or a total in <th> cells repeats none of them, or has figures. */
function assignHeadings(lines: Line[], first: Line[]): void {
  const known = new Set(first.flatMap(({ cells }) => cells.map(({ element }) => renderedText(element))));
  known.delete("");
  const repeats = ({ cells }: Line): boolean =>
    cells.length > 1 &&
    cells.some((cell) => isHeading(cell) && known.has(renderedText(cell.element))) &&
    cells.every((cell) => isHeading(cell) || renderedText(cell.element) === "") &&
    cells.every((cell) => known.has(renderedText(cell.element)) || figureIn(cell) === undefined);
  for (const line of first) line.part = "head";
  let headings = first;
  let isAfterBody = false;
  for (const line of lines.filter(({ part }) => part === "body")) {
    if (repeats(line)) {
      line.part = "head";
      headings = isAfterBody ? [line] : [...headings, line];
    }
    line.headings = headings;
    isAfterBody = line.part === "body";
  }
}

function survey(element: Element): Table {
  watch(rootOf(element));
  const lines = linesOf(element);
  const table: Table = { element, lines, lineOf: new Map(), rowsOf: new Map(), headings: leadingHeadings(lines), width: 0 };
  assignHeadings(lines, table.headings);
  markTotals(lines.filter(({ part }) => part === "body"));
  for (const line of lines) {
    for (const row of line.rows) table.lineOf.set(row, line);
    for (const cell of line.cells) {
      const rows = table.rowsOf.get(cell.element) ?? [];
      rows.push(...line.rows);
      table.rowsOf.set(cell.element, rows);
      table.width = Math.max(table.width, cell.end);
    }
  }
  return table;
}

let surveyed = { when: "", tables: new WeakMap<Element, Table>() };

/** Kept while the page stays the same, since a loop asks once for each row. */
export const tableOf = remembered((element: Element): Table => {
  const when = [version(), innerWidth, innerHeight, document.styleSheets.length].join();
  if (surveyed.when !== when) surveyed = { when, tables: new WeakMap() };
  const table = surveyed.tables.get(element) ?? survey(element);
  surveyed.tables.set(element, table);
  return table;
});

/** The table that `element` is, or is a row, a group of rows or a cell of. */
export function tableAround(element: Element): Table | undefined {
  const around = closest(element, (one) => matches(one, TABLE) || (one !== element && matches(one, CELL)));
  return around && matches(around, TABLE) ? tableOf(around) : undefined;
}
