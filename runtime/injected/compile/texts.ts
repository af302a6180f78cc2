// The runs of text that a page shows, and its markup in outline.
import { attribute, childrenOf, collapse, isVisible, matches, renderedText, tagOf } from "../dom";
import type { Scope } from "../locate/search";
import { areAlike, elementsIn, isInRecord } from "./selectors";

const MOST_BLOCKS = 1500;
const MOST_ROWS_SHOWN = 3;
const SILENT = "script,style,noscript,template,head,svg,select,textarea,[contenteditable]";

export interface Block {
  element: Element;
  text: string;
}

const ownText = (element: Element): string =>
  collapse(
    childrenOf(element)
      .map((node) => (node instanceof Text ? node.data : ""))
      .join(" "),
  );

/** The visible elements with text of their own, each with all the text in it. */
export function blocksIn(root: Scope): Block[] {
  const blocks: Block[] = [];
  const visit = (element: Element): void => {
    if (blocks.length >= MOST_BLOCKS || matches(element, SILENT)) return;
    if (ownText(element) !== "" && isVisible(element)) blocks.push({ element, text: renderedText(element) });
    elementsIn(element).forEach(visit);
  };
  (root instanceof Element ? [root] : elementsIn(root)).forEach(visit);
  return blocks;
}

/** `data` are those in rows and cards. */
export function shownTexts(root: Scope): { all: string[]; data: string[] } {
  const blocks = blocksIn(root);
  const data = blocks.filter(({ element, text }) => text.length < 100 && isInRecord(element));
  return { all: blocks.map(({ text }) => text), data: data.map(({ text }) => text) };
}

interface OutlineLine {
  depth: number;
  markup: string;
  text?: string;
}

/** Nothing is cut short here, and no field's value is given, so that the runtime can conceal every secret. */
export function outline(root: Scope): OutlineLine[] {
  const lines: OutlineLine[] = [];
  const visit = (element: Element, depth: number): void => {
    if (lines.length >= MOST_BLOCKS || matches(element, "script,style,noscript,template,head") || !isShown(element))
      return;
    const marks = ["id", "class", "role", "name", "type", "data-testid", "href", "alt", "aria-label"].flatMap(
      (name) => {
        const value = attribute(element, name);
        return value && value.length < 200 ? ` ${name}=${JSON.stringify(value)}` : [];
      },
    );
    const isSilent = matches(element, SILENT);
    lines.push({ depth, markup: `<${tagOf(element)}${marks.join("")}>`, text: isSilent ? "" : ownText(element) });
    const children = isSilent ? [] : elementsIn(element);
    let run = 0;
    children.forEach((child, at) => {
      const before = children[at - 1];
      run = before && areAlike(before, child) ? run + 1 : 0;
      if (run < MOST_ROWS_SHOWN) visit(child, depth + 1);
      else if (run === MOST_ROWS_SHOWN) lines.push({ depth: depth + 1, markup: "(more of the same)" });
    });
  };
  const isShown = (element: Element): boolean => getComputedStyle(element).display !== "none";
  visit(root instanceof Element ? root : root.body, 0);
  return lines;
}
