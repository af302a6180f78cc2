// Tells a row of totals in a table's body from a row of data.
import { attribute, renderedText, tagOf } from "../dom";
import type { Cell, Line } from "./tables";

const WORD =
  "(?:sub-?|zwischen|gesamt|end|sous-|tussen|del)?(?:total(?:s|e|es|t|aux)?|totaal|summ[ae]|sum|gesamt(?:betrag)?|insgesamt|somme|suma|soma|" +
  "razem|celkem|toplam|yhteensä|összesen|i alt|итого|всего|合计|合計|总计|總計|総計|小计|小計|합계)";
/** "Grand total:", "Total (3 items)" */
const WHOLE_LABEL = new RegExp(`^(?:(?:grand|order|overall|page|sub) )?${WORD}(?: (?:due|amount|général|general))?(?: ?\\(.*\\))? ?[:：]?$`, "iu");
/** "Europe total", but "Total Recall" too. */
const IN_LABEL = new RegExp(`(?<!\\p{L})${WORD}(?!\\p{L})`, "iu");
const SURCHARGE = /^(?:sales )?(?:tax(?:es)?|vat|gst|mwst|tva|iva|shipping|delivery|postage|discount|tip|average|balance)\b/i;
const FIGURE = /^[^\d\p{L}]*(?:\p{L}{1,3}[^\d\p{L}]+)?(\d[\d.,'’\s]*?)(?:[.,](\d\d?))?(?:[^\d\p{L}]+\p{L}{1,3})?[^\d\p{L}]*$/u;

/** Good enough to see whether a column adds up. */
export function figureIn({ element }: Cell): number | undefined {
  const text = renderedText(element);
  const [, whole, fraction = "0"] = (text.length < 40 ? FIGURE.exec(text) : null) ?? [];
  return whole === undefined ? undefined : Number(`${whole.replace(/\D/g, "")}.${fraction}`) * (/^\D*[-−(]/.test(text) ? -1 : 1);
}

interface Row {
  line: Line;
  /** Its first cell with text. */
  first: Cell;
  label: string;
}

function rowOf(line: Line): Row[] {
  const first = line.cells.find(({ element }) => renderedText(element) !== "");
  return first && line.cells.length > 1 ? [{ line, first, label: renderedText(first.element) }] : [];
}

/** The sum of each column so far. */
class Sums {
  private readonly columns = new Map<number, { sum: number; count: number }>();

  add({ line }: Row): void {
    for (const cell of line.cells) {
      const { sum, count } = this.columns.get(cell.start) ?? { sum: 0, count: 0 };
      const figure = figureIn(cell);
      if (figure) this.columns.set(cell.start, { sum: sum + figure, count: count + 1 });
    }
  }

  areIn({ line }: Row, leastCount: number): boolean {
    return line.cells.some((cell) => {
      const column = this.columns.get(cell.end - 1);
      return column && column.count >= leastCount && Math.abs(column.sum - (figureIn(cell) ?? NaN)) < 0.011;
    });
  }
}

function isIndented({ first }: Row, usual: Row): boolean {
  return first.start > usual.first.start || first.end > usual.first.end;
}

function standsOut(row: Row, usual: Row): boolean {
  const emphasis = ({ line }: Row): number =>
    line.cells.filter(({ element }) => {
      const isBold = Number(getComputedStyle(element.querySelector("b, strong") ?? element).fontWeight) >= 600;
      return tagOf(element) === "th" || isBold;
    }).length;
  const isNamed = ({ line }: Row): boolean => line.rows.some((one) => /total|summary|footer/i.test(attribute(one, "class") ?? ""));
  return (isNamed(row) && !isNamed(usual)) || emphasis(row) > emphasis(usual) || (figureIn(row.first) === undefined && isIndented(row, usual));
}

/** 2 for a label that says only "Total", and 1 for one that has the word, or for a last row of figures with no label. */
function labelScore(row: Row, usual: Row, isLast: boolean): number {
  if (WHOLE_LABEL.test(row.label)) return 2;
  return Number(IN_LABEL.test(row.label) || (isLast && isIndented(row, usual) && figureIn(row.first) !== undefined));
}

/** As in "Total | France | 200", where Total is a company. */
function hasOtherWords({ line, first }: Row): boolean {
  return line.cells.some((cell) => cell !== first && /\p{L}{4}/u.test(renderedText(cell.element)));
}

/** Tax and shipping stand among the totals of an invoice. */
function spreadTotals(rows: Row[], usual: Row): void {
  for (const [at, row] of rows.entries()) {
    const total = rows[at - 1];
    if (total?.line.part !== "foot") continue;
    const isAlike = isIndented(row, usual) && row.first.end === total.first.end && figureIn(row.first) === undefined && !hasOtherWords(row);
    if (isAlike || SURCHARGE.test(row.label)) Object.assign(row.line, { part: "foot", mayBeTotal: false });
  }
}

/** The signs of a total are its label, a look of its own, and a column that adds up to it. Three settle it, and two leave a doubt. */
export function markTotals(body: Line[]): void {
  const rows = body.flatMap(rowOf);
  const plain = rows.filter(({ label }) => !IN_LABEL.test(label));
  const [usual] = plain;
  const last = rows.at(-1);
  if (!usual || !last) return;
  const isCandidate = (row: Row): boolean => labelScore(row, usual, row === last) > 0 || (row === last && standsOut(row, usual));
  if (!rows.some(isCandidate)) return;

  const all = new Sums();
  for (const row of plain) if (!isCandidate(row)) all.add(row);
  let group = new Sums();
  for (const row of rows) {
    if (isCandidate(row)) {
      const label = labelScore(row, usual, row === last);
      const addsUp = [group, all].some((sums) => sums.areIn(row, label === 2 ? 1 : 2));
      const signs = label + Number(addsUp) + Number(standsOut(row, usual));
      if (signs > 2) row.line.part = "foot";
      row.line.mayBeTotal = signs === 2 && !hasOtherWords(row);
    }
    if (row.line.part === "foot") group = new Sums();
    else group.add(row);
  }
  spreadTotals(rows, usual);
  spreadTotals(rows.reverse(), usual);
}
