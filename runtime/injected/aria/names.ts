// Accessible names, as Chromium computes them.
import { attribute, childrenOf, collapse, matches, select, tagOf, textContentOf, transformed } from "../dom";
import { isLabelable, labelElementsOf, referencedBy } from "./labels";
import { isOneOf, roleOf } from "./roles";
import { isPassword } from "../secrets/fields";

const NAMED_BY_CONTENT =
  "button cell checkbox columnheader gridcell heading link menuitem menuitemcheckbox menuitemradio option radio row" +
  " rowheader switch tab term tooltip treeitem";

// Containers that lend their text to no ancestor's name.
const KEEPS_CONTENT =
  "alert alertdialog application article banner combobox complementary contentinfo dialog document feed figure form" +
  " grid group img listbox log main marquee menu menubar navigation note progressbar radiogroup scrollbar search" +
  " separator status tablist tabpanel timer toolbar tree treegrid blockquote";

const NO_TEXT = "script style noscript template title desc iframe";

interface Walk {
  /** The element being named. */
  target: Element;
  seen: Set<Element>;
  /** Inside a target of aria-labelledby, which is followed only once. */
  referenced: boolean;
  /** The walk began at a hidden element, so hidden ones count. */
  withHidden: boolean;
}

function isBlank(text: string | null | undefined): boolean {
  return !text || !/\S/.test(text);
}

function firstText(...texts: (string | null | undefined)[]): string {
  return texts.find((text) => !isBlank(text)) ?? "";
}

function isHidden(element: Element): boolean {
  if (Element.prototype.checkVisibility.call(element, { checkVisibilityCSS: true })) return false;
  const { display, visibility } = getComputedStyle(element);
  return display !== "contents" || visibility !== "visible";
}

function walkFrom(start: Element, target: Element): Walk {
  return { target, seen: new Set(), referenced: false, withHidden: isHidden(start) };
}

let isBare = false;

/** Runs `lookup` with names that leave out what style sheets add, and the words that icon fonts draw as pictures. */
export function withBareNames<Value>(lookup: () => Value): Value {
  isBare = true;
  try {
    return lookup();
  } finally {
    isBare = false;
  }
}

function generatedText(element: Element, pseudo: string): string {
  if (isBare) return "";
  const style = getComputedStyle(element, pseudo);
  const { content } = style;
  if (!content.includes('"') || style.display === "none" || style.visibility !== "visible") return "";
  let text = "";
  let isApart = style.display !== "inline";
  for (const [token, quoted] of content.matchAll(/url\("(?:[^"\\]|\\.)*"\)|"((?:[^"\\]|\\.)*)"|\//g)) {
    // What follows a slash is the alternative text, which replaces the rest.
    if (token === "/") [text, isApart] = ["", true];
    text += quoted ?? "";
  }
  text = text.replace(/\\(?:([\da-f]{1,6}) ?|(.))/gi, (_, code?: string, plain?: string) =>
    code ? String.fromCodePoint(parseInt(code, 16)) : (plain ?? ""),
  );
  return isApart && (text || !style.display.startsWith("inline")) ? ` ${text} ` : text;
}

function contentOf(element: Element, walk: Walk, showsText = true): string {
  let text = generatedText(element, "::before");
  const { textTransform, fontFamily } = getComputedStyle(element);
  if (isBare && /^[^,]*(icon|symbols|awesome)/i.test(fontFamily) && /^\s*\w+\s*$/.test(textContentOf(element) ?? "")) return "";
  for (const child of [...childrenOf(element), ...referencedBy(element, "aria-owns")]) {
    if (child instanceof Element) text += childText(child, walk);
    else if (child instanceof Text && showsText) text += transformed(child.data, textTransform);
  }
  return text + generatedText(element, "::after");
}

function lendsContent(child: Element, role: string | null, walk: Walk): boolean {
  const tag = tagOf(child);
  if (isOneOf(tag, "select textarea")) return false;
  if (walk.referenced || isOneOf(tag, "svg address details")) return true;
  // A table without headers is taken for layout.
  if (tag === "table") return select(child, "th,caption,thead").length === 0;
  return !isOneOf(role, KEEPS_CONTENT) && tag !== "header";
}

function childText(child: Element, walk: Walk): string {
  const tag = tagOf(child);
  if (isOneOf(tag, NO_TEXT)) return "";
  if (tag === "br" || tag === "wbr") return " ";
  const { display, visibility } = getComputedStyle(child);
  const role = roleOf(child);
  const gap = display === "inline" && !isOneOf(role, "button checkbox radio switch tab") ? "" : " ";
  if (!walk.withHidden) {
    if (display === "none" || attribute(child, "inert") !== null) return "";
    if (attribute(child, "aria-hidden") === "true") return display.startsWith("inline") ? "" : gap;
    if (visibility !== "visible") return contentOf(child, walk, false);
  }
  if (walk.seen.has(child) && !(walk.referenced && child === walk.target)) return gap;
  if (walk.seen.has(child)) return ` ${declaredText(child, walk)} `;
  walk.seen.add(child);
  const declared = declaredText(child, walk);
  if (declared) return ` ${declared} `;
  const content = lendsContent(child, role, walk) ? contentOf(child, walk) : "";
  if (isBlank(content) && ((role !== null && role !== "none") || tag === "abbr")) return ` ${lastResort(child)} `;
  if (content === "" && display.startsWith("inline")) return "";
  return tag === "q" ? `“${content}”` : gap + content + gap;
}

/** What a control shows of itself when it stands inside another's label. */
function valueOf(control: Element): string {
  const role = roleOf(control);
  if (control instanceof HTMLSelectElement) return Array.from(control.selectedOptions, (option) => option.label).join(" ");
  const isField = control instanceof HTMLInputElement || control instanceof HTMLTextAreaElement;
  if (isOneOf(role, "slider spinbutton progressbar meter scrollbar")) {
    return firstText(
      attribute(control, "aria-valuetext"),
      attribute(control, "aria-valuenow"),
      isField ? control.value : attribute(control, "value"),
    );
  }
  if (!isOneOf(role, "textbox searchbox combobox")) return "";
  // A name reaches logs and models, so it never holds a password.
  return isField ? (isPassword(control) ? "" : control.value) : (textContentOf(control) ?? "");
}

function referencedText(element: Element, walk: Walk): string {
  const texts = referencedBy(element, "aria-labelledby").map((label) => {
    const withHidden = isHidden(label) || attribute(label, "aria-hidden") === "true";
    const inner = { target: walk.target, seen: new Set([label]), referenced: true, withHidden };
    return declaredText(label, inner) || firstText(contentOf(label, inner), lastResort(label));
  });
  return texts.join(" ");
}

function labelText(label: Element, walk: Walk): string {
  if (walk.seen.has(label)) return "";
  walk.seen.add(label);
  const inner = { ...walk, withHidden: isHidden(label) };
  return declaredText(label, inner) || firstText(contentOf(label, inner), attribute(label, "title"));
}

function buttonText(input: HTMLInputElement): string {
  const value = attribute(input, "value");
  switch (input.type) {
    case "button":
      return value ?? "";
    case "submit":
      return value ?? "Submit";
    case "reset":
      return value ?? "Reset";
    case "file":
      return input.multiple ? "Choose Files" : "Choose File";
    case "image":
      return firstText(attribute(input, "alt"), value, attribute(input, "title"), "Submit");
    default:
      return "";
  }
}

function nativeText(element: Element, walk: Walk): string {
  const tag = tagOf(element);
  if (isLabelable(element)) {
    const labels = labelElementsOf(element).filter(
      (label) => walk.withHidden || !(isHidden(label) || attribute(label, "aria-hidden") === "true"),
    );
    const text = labels.map((label) => labelText(label, walk)).join(" ");
    return firstText(text, element instanceof HTMLInputElement ? buttonText(element) : "");
  }
  if (tag === "img" || tag === "area") return roleOf(element) === "none" ? "" : (attribute(element, "alt") ?? "");
  if (tag === "option" || tag === "optgroup") return attribute(element, "label") ?? "";
  if (element instanceof SVGElement)
    return firstText(select(element, ":scope>title")[0]?.textContent, attribute(element, "xlink:title"));
  if (tag !== "fieldset" && tag !== "table") return "";
  const caption = select(element, tag === "table" ? ":scope>caption" : ":scope>legend")[0];
  return caption ? labelText(caption, walk) : (attribute(element, "summary") ?? "");
}

/** The name from anything but the content and the title, or "". */
function declaredText(element: Element, walk: Walk): string {
  return (
    firstText(element === walk.target ? "" : valueOf(element)) ||
    firstText(walk.referenced ? "" : referencedText(element, walk), attribute(element, "aria-label")) ||
    firstText(nativeText(element, walk))
  );
}

function lastResort(element: Element): string {
  const placeholder = matches(element, "input:not([type=checkbox],[type=radio]),textarea")
    ? attribute(element, "placeholder")
    : null;
  return firstText(attribute(element, "title"), placeholder, attribute(element, "aria-placeholder"));
}

/** With white space collapsed. A hidden element gets the name that it would have if it were shown. */
export function nameOf(element: Element): string {
  const walk = walkFrom(element, element);
  walk.seen.add(element);
  const declared = declaredText(element, walk);
  if (declared) return collapse(declared);
  // Even a label that says nothing overrules the placeholder.
  if (matches(element, "input,textarea") && labelElementsOf(element).length > 0)
    return collapse(attribute(element, "title") ?? "");
  const content = isOneOf(roleOf(element), NAMED_BY_CONTENT) ? contentOf(element, walk) : "";
  return collapse(firstText(content, lastResort(element)));
}

/** The texts by which `label "…"` finds `element`. */
export function labelsOf(element: Element): string[] {
  const labels = labelElementsOf(element);
  const texts = labels.map((label) => labelText(label, { ...walkFrom(label, element), seen: new Set([element]) }));
  if (attribute(element, "aria-labelledby")) texts.push(referencedText(element, walkFrom(element, element)));
  texts.push(attribute(element, "aria-label") ?? "");
  return [...new Set(texts.map(collapse))].filter(Boolean);
}

// Their names draw on text that is elsewhere.
const INDIRECT =
  "input,select,textarea,meter,progress,q,svg a,[aria-labelledby],[aria-owns],[aria-valuenow],[aria-valuetext]," +
  "[aria-placeholder],[label],[summary]";

/** Every text that could go into the name, in order, or null where that cannot be told cheaply. */
function ingredientsOf(element: Element): string | null {
  if (matches(element, INDIRECT) || (isLabelable(element) && labelElementsOf(element).length > 0)) return null;
  let text = (attribute(element, "aria-label") ?? "") + (attribute(element, "alt") ?? "");
  for (const child of childrenOf(element)) {
    const part = child instanceof Text ? child.data : child instanceof Element ? ingredientsOf(child) : "";
    if (part === null) return null;
    text += part;
  }
  return text + (attribute(element, "title") ?? "");
}

/**
 * False only where `nameOf(element).toLowerCase()` cannot be `folded`, leaving aside text that CSS generates.
 * It reads no style. Call it inside `whileStill`.
 */
export function mayBeNamed(element: Element, folded: string): boolean {
  const ingredients = ingredientsOf(element);
  if (ingredients === null) return true;
  // Hiding only takes pieces away, so the name is a subsequence. In upper case, text-transform changes nothing.
  const canonical = (text: string): string => (/[^\s!-~]/.test(text) ? text.normalize("NFD") : text).toUpperCase();
  const text = canonical(ingredients);
  let at = 0;
  for (const letter of canonical(folded)) {
    if (letter === " ") continue;
    at = text.indexOf(letter, at) + 1;
    if (at === 0) return false;
  }
  return true;
}
