// A page's markup in outline, for a model that has to write a selector.
import { attribute, matches, tagOf } from "../dom";
import { elementsIn, kindOf, ownText } from "./items";

const MOST_LINES = 1500;
const MOST_ITEMS_SHOWN = 2;
const LONGEST_VALUE = 100;
const UNSEEN = "script,style,noscript,template,head,br";
const SILENT = "svg,select,textarea,[contenteditable]";
const MARKS = ["role", "name", "type", "href", "rel", "alt", "title", "aria-label", "aria-current", "data-testid"];

interface MarkupLine {
  depth: number;
  selector: string;
  text: string;
}

function selectorOf(element: Element): string {
  const short = (name: string): string => {
    const value = attribute(element, name) ?? "";
    return value.length <= LONGEST_VALUE ? value : "";
  };
  const id = short("id") && `#${CSS.escape(short("id"))}`;
  const classes = short("class").split(/\s+/).filter(Boolean);
  const marks = MARKS.filter(short).map((name) => `[${name}=${JSON.stringify(short(name))}]`);
  return [CSS.escape(tagOf(element)), id, ...classes.map((name) => `.${CSS.escape(name)}`), ...marks].join("");
}

/** Nothing is cut short here, and no field's value is given, so that the runtime can conceal every secret. */
export function markup(root: Element | Document): MarkupLine[] {
  const lines: MarkupLine[] = [];
  const visit = (element: Element, depth: number): void => {
    if (lines.length >= MOST_LINES || matches(element, UNSEEN) || getComputedStyle(element).display === "none") return;
    const isSilent = matches(element, SILENT);
    const line = { depth, selector: selectorOf(element), text: isSilent ? "" : ownText(element) };
    lines.push(line);
    let run = 0;
    let last = "";
    for (const child of isSilent ? [] : elementsIn(element)) {
      // The rows of a form look alike, but each has a field of its own.
      const kind = matches(child, ":has(label)") ? "" : kindOf(child);
      run = kind !== "" && kind === last ? run + 1 : 0;
      last = kind;
      if (run < MOST_ITEMS_SHOWN) visit(child, depth + 1);
      else if (run === MOST_ITEMS_SHOWN) lines.push({ depth: depth + 1, selector: "(more of the same)", text: "" });
    }
  };
  visit(root instanceof Element ? root : root.body, 0);
  return lines;
}
