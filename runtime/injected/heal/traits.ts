// What a control is in itself, apart from where it stands.
import { labelElementsOf } from "../aria/labels";
import { mayBeNamed, nameOf } from "../aria/names";
import { isOneOf, roleOf } from "../aria/roles";
import {
  attribute,
  childrenOf,
  closest,
  collapse,
  contains,
  isVisible,
  matches,
  parentOf,
  renderedText,
  select,
  tagOf,
  textContentOf,
} from "../dom";
import { byCss, type Scope } from "../locate/search";
import { navigates, targetOf } from "./addresses";
import { isGenerated, isTelling, lastingClasses, withoutCounts } from "./steady";
import { drawingOf, gridOf } from "./topics";
import { fold, isSynonym, swapsSymbol, symbolsOf } from "./words";

export const CONTROL =
  "a,button,input,select,textarea,summary,[contenteditable]:read-write,[onclick],[aria-haspopup],[tabindex='0']:not(div:not([role])),[role=button]," +
  "[role=link],[role=tab],[role^=menuitem],[role=option],[role=treeitem],[role=checkbox],[role=radio],[role=switch]," +
  "[role=textbox],[role=searchbox],[role=combobox],[role=slider],[role=spinbutton]";
export const FIELD =
  "input:not([type=submit],[type=button],[type=reset],[type=image],[type=hidden]),select,textarea,[contenteditable]:read-write," +
  "[role=textbox],[role=searchbox],[role=combobox]";

export const COMMANDS = ["data-action", "data-command", "data-cmd"];
const MARKS = ["id", "data-testid", "data-test", "data-cy", "data-qa", ...COMMANDS, "name", "href"];
const ICON = "i,svg,use,img,[class*=icon]";
const LONGEST_NAME = 120;

export interface Traits {
  role: string;
  /** The accessible name first, then what else a person might call it: its text, caption, placeholder and tooltip. */
  names: string[];
  /** The words that it shows. An icon has none, and neither has a field, which shows its value. */
  face: string;
  /** Attributes that are meant to identify it. */
  marks: Record<string, string>;
  /** A link's address as it is written. */
  href: string;
  /** Its classes and its icon's. */
  classes: string[];
  /** A digest of its icon, if it shows no words. */
  drawing: string;
  /** Its month or column, if its name needs one. */
  grid: string;
}

/** Controls of one kind can stand in for each other: a link may become a button, but not a field. */
export function kindOf(role: string): string {
  if (isOneOf(role, "textbox searchbox combobox listbox spinbutton slider")) return "field";
  return isOneOf(role, "checkbox switch") ? "box" : isOneOf(role, "radio file password") ? role : "button";
}

export function isTickable(role: string): boolean {
  return isOneOf(role, "checkbox switch radio");
}

/** Whether it opens a menu or a panel: it says so, or hidden controls follow it. */
export function isOpener(element: Element): boolean {
  const says =
    "summary,[popovertarget],[aria-expanded],[aria-haspopup]:not([aria-haspopup=false]),[data-toggle=dropdown],[data-bs-toggle=dropdown]";
  const next = element.nextElementSibling;
  return (
    matches(element, says) ||
    (next instanceof Element && !navigates(element) && select(next, CONTROL).length > 1 && !isVisible(next))
  );
}

/** The ARIA role or else the tag. Passwords and files are kinds apart, so that neither goes to another field. */
export function roleWordOf(element: Element): string {
  if (element instanceof HTMLInputElement && isOneOf(element.type, "file password")) return element.type;
  return roleOf(element) ?? (matches(element, "[contenteditable]:read-write") ? "textbox" : tagOf(element));
}

/** The cross on a tab, or the box in a tree's node, does what the words beside it do not say. */
function actsByItself(part: Element, control: Element): boolean {
  if (tagOf(control) === "button" || isTelling(renderedText(part)) || !isTelling(renderedText(control))) return false;
  const icons = childrenOf(parentOf(part) ?? control).filter((node) => node instanceof Element && !isTelling(renderedText(node)));
  return (
    matches(control, "[role=tab],[role=treeitem],[role=option]") ||
    (!navigates(control) && (icons.length > 1 || !part.nextSibling))
  );
}

/** The control itself, for the icon or the text that fills it. */
export function subjectOf(element: Element): Element {
  const control = closest(element, (one) => matches(one, CONTROL));
  // A player or an editor may take the focus as a whole, and is not any one of its parts.
  if (!control || control === element || (!matches(control, "a,button") && select(control, CONTROL).length > 0)) return element;
  const isWhole =
    renderedText(control) === renderedText(element) || (matches(control, "button,a") && !matches(element, "[id],[data-testid]"));
  return isWhole && !actsByItself(element, control) ? control : element;
}

/** Cuts between words, since part of a secret would get past the masking. */
export function clip(text: string): string {
  return text.length <= LONGEST_NAME ? text : text.slice(0, LONGEST_NAME + 1).replace(/\s*\S*$/, "");
}

/** The text that stands for a missing label: the column's header, or what comes just before the field. */
function captionOf(field: Element, isNameless: boolean): string {
  for (let step: Element | null = field, depth = 0; step && depth < 4; step = parentOf(step), depth++) {
    if (step instanceof HTMLTableCellElement) {
      const header = step.closest("table")?.rows[0]?.cells[step.cellIndex];
      if (header && header !== step && tagOf(header) === "th" && step.cellIndex > 0)
        return isNameless ? renderedText(header) : "";
    }
    for (let before = step.previousSibling; before instanceof Node; before = before.previousSibling) {
      if (before instanceof Element && (matches(before, CONTROL) || select(before, CONTROL).length > 0)) return "";
      const text =
        before instanceof Text
          ? collapse(before.data)
          : before instanceof Element && isVisible(before)
            ? renderedText(before)
            : "";
      if (text) return text.length <= 40 && isTelling(text) ? text : "";
    }
  }
  return "";
}

/** A badge's number is written as a count, "(3)", which is known to vary. */
function withBadgesMarked(element: Element, name: string): string {
  if (!/\d/.test(name)) return name;
  const badges = Array.from(select(element, "[class*=badge i],[class*=count i]"), renderedText).filter((text) =>
    /^\d{1,3}$/.test(text),
  );
  return badges.reduce((text, badge) => text.replace(new RegExp(`(?<![\\d(])${badge}(?!\\d)`), `(${badge})`), name);
}

/** In the second row, "Row 2, quantity" names a position, which passes on to the next row. */
function withoutRowNumber(element: Element, name: string): string {
  const row =
    /\d/.test(name) && matches(element, `${FIELD},[aria-label]`)
      ? Element.prototype.closest.call(element, "tr,[role=row]")
      : null;
  if (!row) return name;
  const rank = Array.prototype.indexOf.call(parentOf(row)?.children ?? [], row) + 1;
  const rest = name.replace(new RegExp(`\\p{L}+ (?:${String(rank)}|${String(rank - 1)})(?![\\d./-]|:\\d)[,:]?`, "u"), "");
  return isTelling(rest) ? rest : name;
}

function tooltipOf(element: Element): string {
  const sources = [
    "title",
    "data-tooltip",
    "data-title",
    "data-bs-title",
    "data-bs-original-title",
    "data-original-title",
    "data-tippy-content",
  ];
  return sources.map((one) => attribute(element, one)).find(Boolean) ?? "";
}

/** The label of a wrapper that holds nothing else, or of the icon inside. */
function borrowedName(element: Element): string {
  const inner = [...select(element, "[title],[aria-label]")];
  const holders = inner.length === 1 ? inner : [];
  for (
    let step = parentOf(element), depth = 0;
    step && depth < 2 && step.childElementCount <= 2;
    step = parentOf(step), depth++
  ) {
    if (
      select(step, CONTROL).length > Number(matches(element, CONTROL)) ||
      matches(step, "td,form,nav,[role=group],[role=toolbar]")
    )
      break;
    holders.push(step);
  }
  return holders.map((one) => attribute(one, "aria-label") ?? tooltipOf(one)).find(Boolean) ?? "";
}

/** An icon font's signs are in the private range, and say nothing. */
function asName(element: Element, text: string): string {
  return clip(withBadgesMarked(element, collapse(withoutRowNumber(element, text).replace(/\p{Co}/gu, ""))));
}

function wordingOf(element: Element, role: string): Pick<Traits, "names" | "face"> {
  const isField = matches(element, FIELD);
  const holdsField = !isField && select(element, FIELD).length > 0;
  // A name takes in the values of fields in its label or content, and those are typed.
  const labels = isField ? labelElementsOf(element).filter((label) => select(label, FIELD).length > 1) : [];
  const name = holdsField
    ? (attribute(element, "aria-label") ?? "")
    : labels.length > 0
      ? labels.map(ownText).join(" ")
      : nameOf(element);
  const text = isField ? "" : holdsField ? ownText(element) : renderedText(element);
  const placeholder = attribute(element, "placeholder") ?? "";
  const caption =
    !isTickable(role) && isField && (name === "" || name === collapse(placeholder)) ? captionOf(element, name === "") : "";
  const names = [name, text, placeholder, caption, tooltipOf(element)].map((one) => asName(element, one));
  if (!names.some(isTelling) && !holdsField && (!isField || isTickable(role))) names.push(asName(element, borrowedName(element)));
  const isLabelShown =
    element instanceof HTMLInputElement && (!isField || isTickable(role)) && !matches(element, "[aria-label],[type=image]");
  return { names: [...new Set(names)].filter(Boolean), face: names[isLabelShown ? 0 : 1] ?? "" };
}

function ownText(element: Element): string {
  const textOf = (node: Node): string =>
    node instanceof Text ? node.data : node instanceof Element && !matches(node, `${FIELD},script,style`) ? ownText(node) : "";
  return collapse(childrenOf(element).map(textOf).join(" "));
}

/** An attribute as a fingerprint holds it. */
export function markOf(element: Element, name: string): string {
  const written = attribute(element, name) ?? "";
  return name === "href" ? targetOf(written) : written;
}

function marksOf(element: Element): Record<string, string> {
  const marks: Record<string, string> = {};
  const isFixed = matches(element, "button,input[type=radio],input[type=checkbox]") || !matches(element, FIELD);
  for (const name of isFixed ? [...MARKS, "data-value", "value"] : MARKS) {
    const value = markOf(element, name);
    if (value && value.length <= LONGEST_NAME && !(name === "id" && isGenerated(value))) marks[name] = value;
  }
  return marks;
}

/** A bar or a panel. The icons and labels in it are those of its parts. */
function isContainer(element: Element): boolean {
  if (matches(element, CONTROL)) return false;
  const holdsIcon = (child: Node): boolean =>
    child instanceof Element && !matches(child, ICON) && Array.from(select(child, ICON)).some(isVisible);
  const children = childrenOf(element);
  const icons = children.filter((child) => child instanceof Element && matches(child, ICON));
  return select(element, CONTROL).length > 0 || icons.length > 2 || children.filter(holdsIcon).length > 1;
}

/** The classes of the icons inside it. */
export function iconClassesOf(element: Element): string[] {
  return Array.from(select(element, ICON)).slice(0, 3).flatMap(lastingClasses);
}

export function classesOf(element: Element): string[] {
  const icons = isContainer(element) ? [] : Array.from(select(element, ICON)).slice(0, 3);
  const pictures = icons.map(
    (icon) =>
      /([a-z][\w-]*)(?:\.\w+)?$/i.exec(
        attribute(icon, "href") ?? attribute(icon, "xlink:href") ?? attribute(icon, "data-icon") ?? "",
      )?.[1] ?? [],
  );
  return [...new Set([...[element, ...icons].flatMap(lastingClasses), ...pictures.flat()])];
}

export function traitsOf(element: Element): Traits {
  const role = roleWordOf(element);
  const { names, face } = wordingOf(element, role);
  // A box's drawing shows its state.
  const drawing = isTelling(face) || kindOf(role) !== "button" || isContainer(element) ? "" : drawingOf(element);
  const grid = gridOf(element, /^\d+$/.test(face) ? face : (names[0] ?? ""));
  return {
    role,
    names,
    face,
    marks: marksOf(element),
    href: attribute(element, "href") ?? "",
    classes: classesOf(element),
    drawing,
    grid,
  };
}

/** Twins, such as the Delete button of each row, have one signature. Only their surroundings tell them apart. */
export function signatureOf({ role, names: [name = ""], marks, classes, drawing, grid }: Traits): string {
  const purpose = Object.entries(marks).filter(
    ([mark]) => mark !== "id" && mark !== "href" && (!isTickable(role) || mark !== "value"),
  );
  const markup = isTelling(name) ? "" : `${classes.join()} ${purpose.join().replace(/\d+/g, "")} ${drawing}`;
  return `${kindOf(role)} ${fold(name)}${symbolsOf(name)} ${markup} ${grid}`;
}

/** The controls, and for an element that is none, the others with its tag and classes. */
export function peersOf(element: Element, scope: Scope = document): Element[] {
  const alike =
    CSS.escape(tagOf(element)) +
    lastingClasses(element)
      .map((name) => `.${CSS.escape(name)}`)
      .join("");
  return byCss([scope], matches(element, CONTROL) ? CONTROL : `${CONTROL},${alike}`);
}

/** `element` and its twins among `peers`, in the page's order. */
export function twinsOf(element: Element, traits: Traits, peers: Element[]): Element[] {
  const signature = signatureOf(traits);
  const [name = ""] = traits.names;
  const letters =
    isTelling(name) && !matches(element, FIELD) && mayBeNamed(element, name.toLowerCase()) ? name.toLowerCase() : "";
  const isShown = isVisible(element);
  const isTwin = (peer: Element): boolean =>
    mayBeNamed(peer, letters) &&
    kindOf(roleWordOf(peer)) === kindOf(traits.role) &&
    isVisible(peer) === isShown &&
    (matches(peer, CONTROL) || (textContentOf(peer) ?? "").length < 4 * (textContentOf(element) ?? "").length + 40) &&
    signatureOf(traitsOf(peer)) === signature;
  const twins = peers.filter(
    (peer) => peer === element || (isTwin(peer) && !contains(peer, element) && !contains(element, peer)),
  );
  return twins.includes(element) ? twins : [...twins, element];
}

/** Whether `recorded`, which may have had its counts left out, is the name `seen`. */
export function isSameName(recorded: string, seen: string): boolean {
  const old = fold(recorded.replace(/\p{Co}/gu, ""));
  return [seen, withoutCounts(seen)].some((name) => old === fold(name) && !swapsSymbol(recorded, name));
}

/** The same name, give or take a synonym, or an access key as in "保存(S)". */
export function saysTheSame(recorded: string, seen: string): boolean {
  const key = /\s*[(（]&?[A-Z][)）]\W*$/;
  if (key.test(recorded) !== key.test(seen)) return isSameName(recorded.replace(key, ""), seen.replace(key, ""));
  return isSameName(recorded, seen) || (isSynonym(recorded, withoutCounts(seen)) && !swapsSymbol(recorded, seen));
}
