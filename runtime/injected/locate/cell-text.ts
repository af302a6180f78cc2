// What a table's cell shows, when that is in a field or a picture and not in its text.
import { nameOf } from "../aria/names";
import { checkedState } from "../aria/states";
import { attribute, childrenOf, collapse, isLeaf, isVisible, matches, renderedText } from "../dom";
import { byCss } from "./search";

const BOXES = "[type=checkbox], [type=radio], [role=checkbox], [role=radio], [role=switch]";
const BUTTONS = "[type=button], [type=submit], [type=reset], [type=image]";
const FIELDS = `select, textarea, input:not(${BOXES}, ${BUTTONS}, [type=hidden], [type=password], [type=file])`;
const PICTURES = "img, svg, canvas, video, input, progress, meter, [role=img]";

function shownIn(field: Element): string {
  if (field instanceof HTMLSelectElement) return [...field.selectedOptions].map(({ label }) => label).join(", ");
  return (field as HTMLInputElement).value;
}

function textWithFields(element: Element, fields: Element[]): string {
  if (fields.includes(element)) return shownIn(element);
  if (byCss([element], FIELDS).length === 0) return renderedText(element);
  const pieces = childrenOf(element).map((child) => {
    if (!(child instanceof Element)) return child instanceof Text ? child.data : "";
    return isVisible(child) || getComputedStyle(child).display === "contents" ? ` ${textWithFields(child, fields)} ` : "";
  });
  return pieces.join("");
}

/** An icon font or a background draws it. */
function isDrawnByStyle(element: Element): boolean {
  const { backgroundImage, maskImage } = getComputedStyle(element);
  const hasContent = (part: string): boolean => !/^(none|normal|"\s*")$/.test(getComputedStyle(element, part).content);
  return `${backgroundImage} ${maskImage}`.includes("url(") || hasContent("::before") || hasContent("::after");
}

/** The outermost names below `parent`, and `undefined` for a picture that has none. */
function namesIn(parent: Element): (string | undefined)[] {
  return childrenOf(parent).flatMap((child) => {
    if (!(child instanceof Element) || getComputedStyle(child).display === "none") return [];
    if (!isVisible(child)) return namesIn(child);
    if (matches(child, BOXES)) return [String(checkedState(child))];
    if (matches(child, FIELDS)) return [];
    if (matches(child, "[type=password]")) return [undefined];
    const isPicture = matches(child, PICTURES) || isDrawnByStyle(child);
    const name = isPicture || matches(child, "[aria-label], [title]") ? nameOf(child) || attribute(child, "title") : "";
    if (name) return [name];
    return isPicture ? [undefined] : namesIn(child);
  });
}

/** Its text, with the values of its fields in their places; or else what its checkboxes and pictures say, and `undefined` if they say nothing. */
export function cellText(cell: Element): string | undefined {
  if (isLeaf(cell)) return renderedText(cell);
  const fields = byCss([cell], FIELDS).filter(isVisible);
  const text = fields.length > 0 ? collapse(textWithFields(cell, fields)) : renderedText(cell);
  if (text !== "" || fields.length > 0) return text;
  const names = namesIn(cell);
  const known = names.filter((name) => name !== undefined);
  return known.length > 0 || names.length === 0 ? known.join(" ") : (attribute(cell, "aria-label") ?? attribute(cell, "title") ?? undefined);
}
