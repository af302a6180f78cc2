// The texts that say which row or section a control belongs to.
import { attribute, childrenOf, collapse, matches, nextSiblingOf, parentOf, renderedText, select, tagOf, textContentOf } from "../dom";
import { asKey, asRowKey, clausesOf, isTelling } from "./steady";
import { clip, CONTROL, FIELD } from "./traits";
import { fold } from "./words";

const ROW = "tr,li,[role=row],[role=listitem]";
/** What stands for one thing, even when it is the only one on the page. */
const ITEM = `${ROW},article,dialog,button,summary,[role=article],[role=dialog],[role=alertdialog],[role=tab],[role=option],[role=treeitem],[class~=card],[class~=item],[class$=-card],[class$=-item],[class$=__item],[data-id]`;
const HEADING = "h1,h2,h3,h4,h5,h6,legend,caption,summary,[role=heading]";
const MOST_PIECES = 40;
const MOST_GLANCED = 12;

/** A run of text. A `value` is what the page put in a field, and a `typed` one may be what somebody entered. */
export interface Piece {
  text: string;
  source: "heading" | "text" | "control" | "value" | "typed";
}

/** The texts that an ancestor adds around a control. */
export interface Level {
  ancestor: Element;
  before: Piece[];
  after: Piece[];
  isRow: boolean;
  isItem: boolean;
  /** The ancestor holds twins of the control too. */
  isShared: boolean;
  /** The ancestor holds rows like the control's own. */
  isList: boolean;
}

function valueOf(input: HTMLInputElement | HTMLTextAreaElement): Piece[] {
  if (!/^(text|textarea|email|url|tel|number)$/.test(input.type) || input.value === "") return [];
  // Frameworks set both the property and the attribute, so the browser is asked whether anybody has typed here.
  const isTouched = matches(input, ":focus,:is(:user-valid,:user-invalid)");
  const values = new Set([input.defaultValue, input.value].filter(Boolean));
  return Array.from(values, (text) => ({ text: clip(collapse(text)), source: isTouched ? "typed" : "value" }));
}

/** The browser does not say whether anybody has typed into an editable element, but nobody can without the focus. */
const entered = new WeakSet<EventTarget>();
addEventListener("focusin", (event) => entered.add(event.composedPath()[0] ?? window), true);

function editableText(editable: Element): Piece[] {
  const text = collapse(textContentOf(editable) ?? "");
  const isTouched = entered.has(editable) || matches(editable, ":focus");
  return text !== "" && text === clip(text) ? [{ text, source: isTouched ? "typed" : "value" }] : [];
}

function hasControl(element: Element): boolean {
  return matches(element, CONTROL) || childrenOf(element).some((child) => child instanceof Element && hasControl(child));
}

function isRendered(element: Element): boolean {
  return (
    Element.prototype.checkVisibility.call(element, { checkVisibilityCSS: true }) ||
    getComputedStyle(element).display === "contents"
  );
}

/** Templates, highlights and line-break hints cut a text into several nodes. */
function isGlued(node: Node | null): boolean {
  return node instanceof Text || node instanceof Comment || (node instanceof Element && matches(node, "wbr,mark"));
}

function collect(node: Node, source: Piece["source"], pieces: Piece[], depth = 0): void {
  if (isGlued(node)) {
    let text = "";
    for (let part: Node | null = isGlued(node.previousSibling) ? null : node; part && isGlued(part); part = part.nextSibling) {
      if (!(part instanceof Comment)) text += part.textContent ?? "";
    }
    if (/\S/.test(text)) pieces.push({ text: clip(collapse(text)), source });
    return;
  }
  if (!(node instanceof Element) || !isRendered(node)) return;
  if (node instanceof HTMLInputElement || node instanceof HTMLTextAreaElement) pieces.push(...valueOf(node));
  else if (matches(node, "[contenteditable]:read-write")) pieces.push(...editableText(node));
  // A choice that lies deep in a neighbour is about the neighbour.
  const chosen = node instanceof HTMLSelectElement && depth < 2 ? node.selectedOptions[0]?.text : undefined;
  if (chosen) pieces.push({ text: clip(chosen), source: "value" });
  // The rows of a list nearby are about other things.
  if (matches(node, FIELD) || (depth > 0 && matches(node, `:is(${ROW}):not(:only-child)`) && hasControl(node))) return;
  const alt = collapse(attribute(node, "alt") ?? "");
  if (alt) pieces.push({ text: clip(alt), source: "control" });
  const inner = matches(node, "button,[role=button],[role=tab]") ? "control" : matches(node, HEADING) ? "heading" : source;
  for (const child of childrenOf(node)) {
    if (pieces.length < MOST_PIECES) collect(child, inner, pieces, depth + 1);
  }
}

/** Siblings of one shape are rows of one list, whatever their tags. */
function shapeOf(element: Element): string {
  const children = childrenOf(element).filter((child) => child instanceof Element);
  if (matches(element, ROW)) return tagOf(element) === "tr" ? `tr ${String(children.length)}` : "row";
  const outline = (one: Element): string => `${tagOf(one)}.${attribute(one, "class")?.trim().split(" ")[0] ?? ""}`;
  const [first] = children;
  return first && !matches(element, "td,th,[role$=cell]")
    ? `${outline(element)} ${outline(first)} ${String(children.length > 1)}`
    : "";
}

/** The tag of its first heading. Siblings that agree in this are sections side by side. */
function rankOf(element: Element): string {
  const heading = select(element, HEADING)[0];
  return heading ? tagOf(heading) : "";
}

/** `child` and the few nodes on each side of it. */
function nodesAround(child: Node): Node[] {
  const nodes = [child];
  for (let node = child.previousSibling; node instanceof Node && nodes.length <= MOST_GLANCED; node = node.previousSibling)
    nodes.unshift(node);
  for (let node = nextSiblingOf(child); node && nodes.length <= 2 * MOST_GLANCED; node = nextSiblingOf(node)) nodes.push(node);
  return nodes;
}

/** The surroundings of a set of twins. What lies in one twin's row is no part of another's. */
export class Surroundings {
  readonly #holders = new Set<Node>();
  readonly #levels = new Map<Element, Map<Node, Level>>();
  readonly #root: Element | undefined;
  readonly #isGlance: boolean;

  /** Nothing outside `root` is read. A glance is for one element, and reads only the nearest siblings at each level. */
  constructor(twins: Element[], { root, isGlance = false }: { root?: Element; isGlance?: boolean } = {}) {
    this.#root = root;
    this.#isGlance = isGlance;
    for (const twin of twins) {
      for (let step: Element | null = twin; step && !this.#holders.has(step); step = parentOf(step)) this.#holders.add(step);
    }
  }

  /** From the parent outwards. */
  *levelsOf(twin: Element): Generator<Level> {
    for (
      let child = twin, parent = parentOf(twin);
      parent && child !== this.#root && tagOf(child) !== "body";
      child = parent, parent = parentOf(parent)
    ) {
      const levels = this.#levels.get(parent) ?? this.#divide(parent, this.#isGlance ? nodesAround(child) : childrenOf(parent));
      this.#levels.set(parent, levels);
      const level = levels.get(child);
      if (level) yield level;
    }
  }

  /** The levels that hold no other twin. */
  *territoryOf(twin: Element): Generator<Level> {
    for (const level of this.levelsOf(twin)) {
      if (level.isShared) return;
      yield level;
    }
  }

  /** The levels of the twin's own row: out to the nearest item with a text, or else to the nearest text. */
  rowOf(twin: Element): Level[] {
    const levels: Level[] = [];
    let toFirstText = 0;
    for (const level of this.levelsOf(twin)) {
      levels.push(level);
      if (toFirstText === 0 && piecesOf([level]).some((piece) => piece.source !== "control" && isTelling(piece.text)))
        toFirstText = levels.length;
      if (toFirstText > 0 && level.isItem && (level.isRow || !level.isList)) return levels;
      if (level.isShared || (level.isList && toFirstText > 0)) break;
    }
    return levels.slice(0, toFirstText);
  }

  /** Shares out the texts among the children that hold a twin. A text introduces what follows it. */
  #divide(parent: Element, children: Node[]): Map<Node, Level> {
    const holders = children.filter((child): child is Element => this.#holders.has(child));
    const shapes = new Set(holders.map(shapeOf).filter(Boolean));
    const ranks = new Set(holders.map(rankOf).filter(Boolean));
    const isOtherRow = (node: Node): boolean =>
      node instanceof Element &&
      !this.#holders.has(node) &&
      ((shapes.has(shapeOf(node)) && (matches(node, ROW) || hasControl(node))) || (ranks.size > 0 && ranks.has(rankOf(node))));
    const otherRows = new Set(children.filter(isOtherRow));
    const label = collapse(attribute(parent, "aria-label") ?? "");
    const common = {
      ancestor: parent,
      isList: otherRows.size > 0,
      isRow: matches(parent, ROW),
      isItem: matches(parent, ITEM) && !matches(parent, "thead>tr"),
      isShared: holders.length > 1,
    };
    const levels = new Map<Node, Level>();
    let run: Piece[] = [];
    let last: Level | undefined;
    let isLabelAfter = false;
    // In a tree, the text after a node's toggle names the node, and leads its children too.
    let isToggle = false;
    const endRun = (): void => {
      if (last && (isLabelAfter || isToggle || !common.isShared) && last.after.length === 0) last.after = run;
      run = [];
    };
    let lead: Piece[] = [];
    const headings = new Set<string>();
    for (const child of children) {
      if (this.#holders.has(child)) {
        if (run.length > 0 && !(last && isLabelAfter)) lead = run;
        endRun();
        last = { ...common, before: label ? [{ text: clip(label), source: "heading" }, ...lead] : lead, after: [] };
        isLabelAfter = child instanceof Element && matches(child, "[type=checkbox],[type=radio]");
        isToggle = child === holders[0] && tagOf(parent) === "li" && !/[\p{L}\p{N}]/u.test(textContentOf(child) ?? "");
        levels.set(child, last);
      } else if (!otherRows.has(child)) {
        // A second heading of one rank opens the next section.
        const heading = child instanceof Element && matches(child, HEADING) ? tagOf(child) : "";
        if (headings.has(heading)) {
          if (last && !common.isShared) break;
          endRun();
        }
        if (heading) headings.add(heading);
        if (run.length < MOST_PIECES) collect(child, matches(parent, HEADING) ? "heading" : "text", run);
      }
    }
    endRun();
    return levels;
  }
}

/** In the page's order. */
export function piecesOf(levels: Level[]): Piece[] {
  return levels.reduce<Piece[]>((inner, level) => [...level.before, ...inner, ...level.after], []);
}

type Keying = typeof asKey;
const readings = new Map([asKey, asRowKey].map((keyOf) => [keyOf, new WeakMap<Piece[], Set<string>>()]));

/** Each piece whole, with and without what varies, and each few in a row: markup may split a text anywhere. */
function readingsOf(pieces: Piece[], keyOf: Keying): Set<string> {
  let found = readings.get(keyOf)?.get(pieces);
  if (found) return found;
  found = new Set();
  for (let start = 0; start < pieces.length; start++) {
    for (const clause of clausesOf(pieces[start]?.text ?? "")) found.add(fold(clause));
    let text = "";
    for (const piece of pieces.slice(start, start + 4)) {
      text += ` ${piece.text}`;
      found.add(fold(text)).add(fold(keyOf(text.trim())));
    }
  }
  readings.get(keyOf)?.set(pieces, found);
  return found;
}

/** How the texts of a control's row become keys. */
export function keyingOf(row: Level[]): Keying {
  return row.at(-1)?.isItem ? asRowKey : asKey;
}

/** The headers of a table's row with its cells, if it has one cell under each. */
export function cellsOf(row: Level[]): [header: string, cell: Element][] {
  const own = row.at(-1)?.ancestor;
  const first = own instanceof HTMLTableRowElement ? own.closest("table")?.rows[0] : undefined;
  if (!(own instanceof HTMLTableRowElement) || first === own || first?.cells.length !== own.cells.length) return [];
  return Array.from(own.cells).flatMap((cell, at) => {
    const header = first.cells[at];
    return header && tagOf(header) === "th" ? [[clip(asKey(renderedText(header))), cell]] : [];
  });
}

/** Whether a cell has the text `key`, or holds it in a field. */
export function cellShows(cell: Element, key: string): boolean {
  const pieces: Piece[] = [];
  collect(cell, "text", pieces);
  return readingsOf(pieces, asKey).has(fold(key));
}

/** Whether `folded` is a whole text of these levels. "Washer" is not in "Washer M8". */
export function shows(levels: Iterable<Level>, folded: string, keyOf: Keying = asKey): boolean {
  for (const { before, after } of levels) {
    if (readingsOf(before, keyOf).has(folded) || readingsOf(after, keyOf).has(folded)) return true;
  }
  return false;
}
