// The locator `having`, and the wider meaning that `cell` has after it.
import { nameOf } from "../aria/names";
import { closest, isVisible, matches, parentOf } from "../dom";
import { cellText } from "./cell-text";
import type { Wanted } from "./locator";
import { bestFits, Fit, matcherFor } from "./match";
import { CELL, tableAround } from "./tables";

/** Those of `cells` that are no column's heading and, if it is given, have this whole text or name. */
export function dataCells(cells: Element[], wanted: Wanted | undefined): Element[] {
  const isData = (cell: Element): boolean => {
    const table = tableAround(cell);
    const [row] = table?.rowsOf.get(cell) ?? [];
    return !row || table?.lineOf.get(row)?.part !== "head";
  };
  if (wanted === undefined) return cells.filter(isData);
  const matcher = matcherFor(wanted, true);
  return bestFits(cells.filter(isData), (cell) => {
    const fit = matcher(cellText(cell) ?? "");
    return fit === Fit.none ? matcher(nameOf(cell)) : fit;
  });
}

/**
 * For each of `parts`, the nearest of `candidates` around it, so that a row is not found by a table inside it.
 * A cell that spans rows is in each of them.
 */
export function holdersOf(parts: Element[], candidates: Element[], mayBeWhole: boolean): Element[] {
  const among = new Set(candidates);
  const holders = new Set<Element>();
  for (const part of parts) {
    const holder = closest(mayBeWhole ? part : parentOf(part), (one) => among.has(one));
    const cell = closest(part, (one) => one === holder || matches(one, CELL));
    const rows = cell && cell !== holder ? (tableAround(cell)?.rowsOf.get(cell) ?? []) : [];
    if (holder && isVisible(holder) && !isVisible(part)) continue;
    // A cell may be found from a row that it reaches into, though the row that holds it is no candidate.
    const isByRow = !holder || rows.includes(holder);
    for (const one of isByRow ? rows : [holder]) holders.add(one);
  }
  return candidates.filter((one) => holders.has(one));
}
