// What a snapshot says about one element: whether it gets a line, and its name, states and details.
import { labelElementsOf } from "../aria/labels";
import { nameOf } from "../aria/names";
import { isOneOf, roleOf } from "../aria/roles";
import { checkedState, isDisabled, isInteractive, isReadOnly } from "../aria/states";
import { attribute, boxOf, childrenOf, collapse, isFrame, matches, parentOf, tagOf } from "../dom";
import { type Entry, entryFor } from "./line";
import { isPassword } from "../secrets/fields";

const STRUCTURE =
  "alert alertdialog application article banner cell columnheader complementary contentinfo deletion dialog form grid" +
  " gridcell group heading img list listitem log main menu menubar meter navigation progressbar radiogroup region row" +
  " rowheader search status table tablist tabpanel timer toolbar tooltip tree treegrid";

// Their computed name would only repeat what is listed inside them.
const NAMED_BY_CONTENT = "cell columnheader gridcell heading row rowheader tooltip";
const HANDLED = "[onclick],[onmousedown],[ondblclick],[draggable=true],[tabindex]:not([tabindex^='-']),summary";
const HAND_CURSORS = "pointer move grab";
const STATEFUL = "input select textarea summary dialog";
const ICON_SIZE = 64;

function isClickable(element: Element, style: CSSStyleDeclaration): boolean {
  if (element instanceof HTMLLabelElement && element.control) return false;
  if (matches(element, HANDLED)) return true;
  if (!isOneOf(style.cursor, HAND_CURSORS)) return false;
  const parent = parentOf(element);
  return !parent || getComputedStyle(parent).cursor !== style.cursor;
}

// A small picture with no text. A listener leaves no trace in the DOM, so any of them may be a button.
function isIcon(element: Element, style: CSSStyleDeclaration): boolean {
  const tag = tagOf(element);
  if (tag !== "svg" && childrenOf(element).length > 0) return false;
  const { width, height } = boxOf(element);
  if (Math.max(width, height) > ICON_SIZE || Math.min(width, height) < 4) return false;
  if (isOneOf(tag, "svg img") || `${style.backgroundImage}${style.content}${style.maskImage}`.includes("url("))
    return true;
  return /^"[^"]|^url/.test(getComputedStyle(element, "::before").content);
}

function isScrollable(element: Element, style: CSSStyleDeclaration): boolean {
  if (!isOneOf(style.overflowY, "auto scroll") || isOneOf(tagOf(element), "html body")) return false;
  return element.scrollHeight > element.clientHeight + 1;
}

/** How far down it is scrolled, such as "40%". */
export function scrolledShare(element: Element): string {
  return `${String(Math.round((100 * element.scrollTop) / (element.scrollHeight - element.clientHeight)))}%`;
}

function hasAria(element: Element): boolean {
  return Element.prototype.getAttributeNames.call(element).some((name) => name.startsWith("aria-"));
}

function statesOf(element: Element, isControl: boolean): string[] {
  const tag = tagOf(element);
  // Most of a large page is cells, items and links, which have few states to ask about.
  if (!isOneOf(tag, STATEFUL) && !hasAria(element)) {
    if (!isControl) return [];
    return [...(isDisabled(element) ? ["disabled"] : []), ...(matches(element, ":focus") ? ["focused"] : [])];
  }
  const checked = checkedState(element);
  const is = (name: string, value = "true"): boolean => attribute(element, `aria-${name}`) === value;
  const opens = tag === "summary";
  const states = {
    checked: checked === true,
    mixed: checked === "mixed" || is("pressed", "mixed"),
    pressed: is("pressed"),
    selected: is("selected"),
    current: !isOneOf(attribute(element, "aria-current") ?? "false", "false"),
    expanded: is("expanded") || (opens && matches(element, "[open] > *")),
    collapsed: is("expanded", "false") || (opens && !matches(element, "[open] > *")),
    disabled: isControl && isDisabled(element),
    readonly: isReadOnly(element),
    required: is("required") || matches(element, ":required"),
    invalid: is("invalid"),
    busy: is("busy"),
    modal: is("modal") || matches(element, ":modal"),
    multiple: matches(element, "select[multiple]"),
    multiline: is("multiline") || tag === "textarea",
    focused: isControl && matches(element, ":focus"),
  };
  return Object.entries(states).flatMap(([state, holds]) => (holds ? [state] : []));
}

function addressOf(link: HTMLAnchorElement): string {
  const written = attribute(link, "href") ?? "";
  if (written.startsWith("#")) return written === "#" ? "" : written;
  if (isOneOf(link.protocol, "javascript: data: blob:")) return "";
  return link.origin === location.origin && link.host ? link.href.slice(link.origin.length) : link.href;
}

function valueOf(element: Element): string {
  if (element instanceof HTMLTextAreaElement) return element.value;
  if (element instanceof HTMLProgressElement || element instanceof HTMLMeterElement) return String(element.value);
  if (!(element instanceof HTMLInputElement)) {
    return attribute(element, "aria-valuetext") ?? attribute(element, "aria-valuenow") ?? "";
  }
  if (element.type === "file") return Array.from(element.files ?? [], (file) => file.name).join(", ");
  return isOneOf(element.type, "button submit reset image checkbox radio") ? "" : element.value;
}

function addDetails(entry: Entry, element: Element): void {
  const add = (name: string, value: string | null): void => {
    if (value && value !== entry.name) entry.details.push([name, value]);
  };
  const value = valueOf(element);
  if (element instanceof HTMLInputElement) {
    if (!isOneOf(element.type, "text search number range button submit reset image checkbox radio"))
      add("type", element.type);
    // A button shows its value, whatever its name is.
    if (isOneOf(element.type, "button submit reset")) add("text", element.value);
  }
  if (value && isPassword(element)) entry.states.push("filled");
  else if (value) entry.details.push(["value", value]);
  else add("placeholder", attribute(element, "placeholder"));
  if (isOneOf(entry.role, "slider spinbutton")) {
    for (const end of ["min", "max"]) add(end, attribute(element, end) ?? attribute(element, `aria-value${end}`));
  }
  if (element instanceof HTMLAnchorElement) add("url", addressOf(element));
  if (matches(element, "[aria-sort]:not([aria-sort=none])")) add("sorted", attribute(element, "aria-sort"));
}

/** What a developer called an element that has no name: often the only clue to what it does. */
export function addClue(entry: Entry, element: Element): void {
  for (const name of ["title", "data-testid", "name", "id", "class"]) {
    const value = collapse(attribute(element, name) ?? "");
    if (!value) continue;
    entry.details.push([name, value]);
    return;
  }
}

export function optionsOf(select: HTMLSelectElement): Entry[] {
  return Array.from(select.options)
    .filter((option) => option.selected || !option.hidden)
    .map((option) => {
      const entry = entryFor(null, "option", collapse(option.label));
      if (option.selected) entry.states.push("selected");
      if (matches(option, ":disabled")) entry.states.push("disabled");
      return entry;
    });
}

export function withAttributes(entry: Entry, element: Element): Entry {
  const names = Element.prototype.getAttributeNames.call(element).filter((name) => name !== "value");
  const pairs = names.map((name) => `${name}=${JSON.stringify(attribute(element, name))}`);
  entry.details.push(["tag", [tagOf(element), ...pairs].join(" ")]);
  return entry;
}

function roleInSnapshot(element: Element, style: CSSStyleDeclaration, inControl: boolean, acts: boolean): string {
  const role = roleOf(element);
  if (isFrame(element)) return "frame";
  if (acts) return role && !isOneOf(role, "none paragraph") ? role : "textbox";
  if (role === "img" ? nameOf(element) !== "" : isOneOf(role, STRUCTURE)) return role ?? "";
  if (isOneOf(tagOf(element), "canvas video audio")) return tagOf(element);
  if (inControl) return "";
  if (isClickable(element, style)) return "clickable";
  if (isIcon(element, style)) return "icon";
  return isScrollable(element, style) || attribute(element, "aria-label") ? "group" : "";
}

// The commonest controls hold one run of text, and need none of the work of a full name.
function plainName(element: Element, role: string, style: CSSStyleDeclaration): string {
  const [only, second] = childrenOf(element);
  const isPlain = isOneOf(role, "link button") && isOneOf(tagOf(element), "a button") && !hasAria(element);
  if (!isPlain || !(only instanceof Text) || second || element instanceof SVGElement) return "";
  return style.textTransform === "none" && labelElementsOf(element).length === 0 ? collapse(only.data) : "";
}

/** `null` for an element that only passes its content on. `generates` says that styles may add text to it. */
export function describe(element: Element, style: CSSStyleDeclaration, inControl: boolean, generates: boolean): Entry | null {
  const acts = isInteractive(element);
  const role = roleInSnapshot(element, style, inControl, acts);
  if (!role) return null;
  const repeatsContent = isOneOf(role, NAMED_BY_CONTENT) && !matches(element, "[aria-label],[aria-labelledby]");
  const name = repeatsContent ? "" : (generates ? "" : plainName(element, role, style)) || nameOf(element);
  const entry = entryFor(element, role, name);
  const isAlsoClickable = isOneOf(role, STRUCTURE) && !inControl && isClickable(element, style);
  entry.isControl = isAlsoClickable || acts || isOneOf(role, "clickable icon");
  entry.states = statesOf(element, entry.isControl);
  if (isAlsoClickable) entry.states.push("clickable");
  addDetails(entry, element);
  if (isScrollable(element, style)) entry.details.push(["scrolled", scrolledShare(element)]);
  return entry;
}
