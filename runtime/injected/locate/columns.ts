// The locator `column`: the body cells under a heading.
import { boxOf, closest, contains, isVisible, matches, renderedText, rootOf, select } from "../dom";
import { cellText } from "./cell-text";
import { asDrawn } from "./figures";
import { wordingsOf } from "./headings";
import type { Wanted } from "./locator";
import { bestFits, Fit, matcherFor } from "./match";
import { Obstacle, Refusal } from "../outcome";
import { byCss, type Scope } from "./search";
import { quote, shorten } from "./source";
import { type Cell, CELL, type Line, ROW, type Table, TABLE, tableAround, tableOf } from "./tables";
import { noteSearched } from "./undrawn";

const mostListed = 12;

/** Thrown when there are tables and none has the heading. To match nothing would pass for an empty column. */
export class NoSuchColumn extends Obstacle {}

function hasBody(table: Table): boolean {
  return table.lines.some(({ part }) => part === "body");
}

const headsApart = new WeakMap<Table, Table | undefined>();

/** A table of headings alone that comes just before this one, as widgets have it whose body scrolls. */
function headApart(body: Table): Table | undefined {
  if (headsApart.has(body)) return headsApart.get(body);
  const all = [...select(rootOf(body.element), TABLE)];
  const before = all[all.indexOf(body.element) - 1];
  let head = before && isVisible(before) && !contains(before, body.element) ? tableOf(before) : undefined;
  if (head) {
    const between = new Range();
    between.setStartAfter(head.element);
    between.setEndBefore(body.element);
    // The headings may have one more cell, above the scroll bar.
    const last = head.headings[0]?.cells.at(-1);
    const spare = last && wordingsOf(last.element).length === 0 ? 1 : 0;
    const fits = head.width === body.width || head.width - spare === body.width;
    if (!last || !fits || hasBody(head) || between.toString().trim() !== "") head = undefined;
  }
  headsApart.set(body, head);
  return head;
}

function topHeadings(table: Table): Line[] {
  return table.headings.length > 0 ? table.headings : (headApart(table)?.headings ?? []);
}

const wordings = new WeakMap<Line[], Map<Cell, string[]>>();

/** A heading under others also answers to all of them in a row, as in "Q1 Price". */
function wordingsIn(headings: Line[]): Map<Cell, string[]> {
  const known = wordings.get(headings);
  if (known) return known;
  const own = new Map([...new Set(headings.flatMap(({ cells }) => cells))].map((cell) => [cell, wordingsOf(cell.element)]));
  const all = new Map<Cell, string[]>();
  for (const [cell, texts] of own) {
    const above = [...all.keys()].filter(({ start, end }) => start <= cell.start && cell.end <= end);
    const groups = above.flatMap((group) => own.get(group)?.[0] ?? []);
    const paths = groups.flatMap((_, from) => texts.map((text) => [...groups.slice(from), text].join(" ")));
    all.set(cell, [...texts, ...paths]);
  }
  wordings.set(headings, all);
  return all;
}

function tooMany(count: number, wanted: Wanted, hint: string): Obstacle {
  return new Obstacle(`${String(count)} columns have the heading ${quote(wanted)}`, () => [hint]);
}

/** Finds one heading in lines of headings, once for each set of them. */
function headingFinder(wanted: Wanted): (headings: Line[]) => Cell | undefined {
  const matcher = matcherFor(wanted, true);
  const found = new Map<Line[], Cell | undefined>();
  const find = (headings: Line[]): Cell | undefined => {
    const texts = new Map([...wordingsIn(headings)].map(([cell, all]) => [cell.element, all]));
    const fitOf = (element: Element): Fit => (texts.get(element) ?? []).map(matcher).reduce((a, b) => (a > b ? a : b), Fit.none);
    const fitting = bestFits(texts.keys(), fitOf);
    const cells = [...wordingsIn(headings).keys()].filter(({ element }) => fitting.includes(element));
    const count = new Set(cells.map(({ start, end }) => [start, end].join())).size;
    if (count > 1) throw tooMany(count, wanted, 'a heading under another can be named with it, as in: column "2024 Total"');
    return cells[0];
  };
  return (headings) => (found.has(headings) ? found : found.set(headings, find(headings))).get(headings);
}

function linesUp(cell: Element, heading: Element): boolean {
  const [one, other] = [boxOf(cell), boxOf(heading)];
  return one.width > 2 && Math.abs(one.left - other.left) <= 2 && Math.abs(one.right - other.right) <= 2;
}

function cellsUnder(heading: Cell, line: Line, table: Table): Element[] {
  // A cell across the whole table is a caption, a detail or "No results".
  const cells = line.cells.filter(({ start, end }) => table.width === 1 || end - start < table.width);
  const placed = cells.filter(({ start, end }) => start < heading.end && heading.start < end).map(({ element }) => element);
  // Outside a table's layout, a style sheet can put cells in another order than their markup's.
  const isMovable = ({ element }: Cell): boolean => getComputedStyle(element).display !== "table-cell";
  if (!cells.slice(0, 1).some(isMovable) || placed.some((cell) => linesUp(cell, heading.element))) return placed;
  const seen = cells.filter(({ element }) => linesUp(element, heading.element));
  return seen.length === 1 ? seen.map(({ element }) => element) : placed;
}

/** The lines of a table that are in a scope. */
interface Stretch {
  table: Table;
  lines: Line[];
}

function linesIn(scope: Element, table: Table): Line[] {
  if (scope === table.element) return table.lines;
  const rows = table.lineOf.has(scope) ? [scope] : byCss([scope], ROW);
  return [...new Set(rows.flatMap((row) => table.lineOf.get(row) ?? []))];
}

/** A table, or a part of one, means its own columns and not those of a table in its cells. */
function stretchesIn(scope: Scope): Stretch[] {
  const own = scope instanceof Element && !matches(scope, CELL) ? tableAround(scope) : undefined;
  if (own && scope instanceof Element && topHeadings(own).length > 0) {
    return [{ table: own, lines: linesIn(scope, own) }];
  }
  const tables = byCss([scope], TABLE).filter(isVisible).map(tableOf);
  const heads = new Set(tables.filter(hasBody).map(headApart));
  return tables.filter((table) => !heads.has(table)).map((table) => ({ table, lines: table.lines }));
}

function noSuchColumn(wanted: Wanted, tables: Table[]): NoSuchColumn {
  return new NoSuchColumn(`no column here has the heading ${quote(wanted)}`, () => {
    const all = new Set(tables.flatMap((table) => [...wordingsIn(topHeadings(table)).values()].flatMap(([text]) => text ?? [])));
    const listed = [...all].slice(0, mostListed).map((text) => quote(shorten(text)));
    return [all.size > 0 ? `the headings are ${listed.join(", ")}` : "look in a table that has headings, or in one of its rows"];
  });
}

function doubtfulRow({ rows }: Line): Obstacle {
  return new Obstacle(`the row ${quote(shorten(rows.map(renderedText).join(" ")))} could be data or a total`, () => [
    'say which rows are data, as in: column "Price" in css "tbody tr:not(:last-child)"',
  ]);
}

const inColumns = new WeakSet<Element>();

export function byColumn(scopes: Scope[], wanted: Wanted): Element[] {
  const headingIn = headingFinder(wanted);
  const headingOver = (line: Line, table: Table): Cell | undefined =>
    headingIn(line.headings.length > 0 ? line.headings : topHeadings(table));
  const hasHeading = ({ table, lines }: Stretch): boolean =>
    headingIn(topHeadings(table)) !== undefined || lines.some((line) => headingOver(line, table));

  const searched = scopes.map(stretchesIn);
  const found = searched.flatMap((stretches) => {
    const fitting = stretches.filter(hasHeading);
    if (fitting.length > 1) throw tooMany(fitting.length, wanted, `say which table, as in: column ${quote(wanted)} in role table first`);
    return fitting;
  });
  const tables = searched.flat().map(({ table }) => table);
  const isInTable = (scope: Scope): boolean => scope instanceof Element && closest(scope, (one) => matches(one, TABLE)) !== null;
  if (found.length === 0 && (tables.length > 0 || scopes.some(isInTable))) throw noSuchColumn(wanted, tables);

  const seen = new Set<Table>();
  for (const { table, lines } of found) {
    if (lines.length > 1 || seen.has(table)) noteSearched(table);
    seen.add(table);
  }

  const cellsIn = (line: Line, table: Table): Element[] => {
    const heading = line.part === "body" ? headingOver(line, table) : undefined;
    if (heading && line.mayBeTotal) throw doubtfulRow(line);
    return heading ? cellsUnder(heading, line, table) : [];
  };
  const cells = new Set(found.flatMap(({ table, lines }) => lines.flatMap((line) => cellsIn(line, table))));
  for (const cell of cells) inColumns.add(cell);
  return [...cells];
}

/** `text of`. What a cell shows only as a picture with no name would pass for an empty value of its column. */
export function textOf(element: Element): string {
  if (!matches(element, CELL)) return asDrawn(element, renderedText(element));
  const text = cellText(element);
  if (text !== undefined || !inColumns.has(element)) return asDrawn(element, text ?? "");
  throw new Refusal("failure", "this cell shows only a picture or a control with no name, so it has no text", [
    'read what tells its pictures apart, as in: attr "class" of css "i" in column …',
  ]);
}
