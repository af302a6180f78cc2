// What a column's heading says, without the buttons and icons that sort and filter by it.
import { nameOf } from "../aria/names";
import { boxOf, childrenOf, collapse, matches, renderedText, select } from "../dom";

const FIELDS = "input, select, textarea";
const ORNAMENTS = `${FIELDS}, script, style, svg, [role=img], [role=menu], [role=tooltip], [aria-hidden=true]`;
const ICONS = "[class*=icon i], [class*=material-symbols]";
const CONTROLS = "button, [role=button]";
const SORTING = "[class*=sort i]";
// Arrows, triangles, and the private characters of icon fonts.
const ARROWS = /[\u2190-\u21ff\u25b2-\u25c5\u27f0-\u27ff\u2b00-\u2b0d\u2b65\u2303\u2304\p{Co}]|\ufe0e|\ufe0f/gu;

/** Text for screen readers has a box of one pixel. */
function isUnseen(element: Element): boolean {
  const { display, position, visibility } = getComputedStyle(element);
  const box = boxOf(element);
  return display === "none" || visibility !== "visible" || (position === "absolute" && box.width <= 1 && box.height <= 1);
}

function textWithout(element: Element, selector: string): string {
  const pieces = childrenOf(element).map((child) => {
    if (!(child instanceof Element)) return child instanceof Text ? child.data : "";
    if (matches(child, selector) || isUnseen(child)) return " ";
    const gap = getComputedStyle(child).display === "inline" && !matches(child, "br") ? "" : " ";
    return gap + textWithout(child, selector) + gap;
  });
  return pieces.join("");
}

/** Each way to read the heading, the plainest first. Plain words are never dropped: "Unit price" is not "Price". */
export function wordingsOf(heading: Element): string[] {
  const extras = [[ICONS, CONTROLS, SORTING], [ICONS, SORTING], [ICONS, CONTROLS], [ICONS], [CONTROLS], []];
  const stripped = extras.map((more) => collapse(textWithout(heading, [ORNAMENTS, ...more].join()).replace(ARROWS, "")));
  // What is typed into a filter goes into the name.
  const whole = select(heading, FIELDS).length > 0 ? [] : [renderedText(heading), nameOf(heading)];
  return [...new Set([...stripped, ...whole])].filter(Boolean);
}
