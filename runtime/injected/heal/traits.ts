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
import { targetOf } from "./addresses";
import { isGenerated, isTelling, lastingClasses, withoutCounts } from "./steady";
import { drawingOf, gridOf } from "./topics";
import { fold, meaningOf } from "./words";

export const CONTROL =
  "a,button,input,select,textarea,summary,[contenteditable]:read-write,[onclick],[aria-haspopup],[tabindex='0']:not(div:not([role])),[role=button]," +
  "[role=link],[role=tab],[role^=menuitem],[role=option],[role=treeitem],[role=checkbox],[role=radio],[role=switch]," +
  "[role=textbox],[role=searchbox],[role=combobox],[role=slider],[role=spinbutton]";
export const FIELD =
  "input:not([type=submit],[type=button],[type=reset],[type=image],[type=hidden]),select,textarea,[contenteditable]:read-write," +
  "[role=textbox],[role=searchbox],[role=combobox]";

export const COMMANDS = ["data-action", "data-command", "data-cmd"];
const MARKS = ["id", "data-testid", "data-test", "data-cy", "data-qa", ...COMMANDS, "name", "href"];
const LONGEST_NAME = 120;

export interface Traits {
  role: string;
  /** The accessible name first, then what else a person might call it: its text, caption, placeholder and tooltip. */
  names: string[];
  /** Attributes that are meant to identify it. */
  marks: Record<string, string>;
  /** A link's address as it is written. */
  href: string;
  /** Its classes and its icon's. */
  classes: string[];
  /** A digest of its icon, if it has no name. */
  drawing: string;
  /** Its month or column, if its name needs one. */
  grid: string;
}

/** Controls of one kind can stand in for each other: a link may become a button, but not a field. */
export function kindOf(role: string): string {
  if (isOneOf(role, "textbox searchbox combobox listbox spinbutton slider")) return "field";
  return isOneOf(role, "checkbox switch radio") ? "box" : isOneOf(role, "file password") ? role : "button";
}

/** The ARIA role or else the tag. Passwords and files are kinds apart, so that neither goes to another field. */
export function roleWordOf(element: Element): string {
  if (element instanceof HTMLInputElement && isOneOf(element.type, "file password")) return element.type;
  return roleOf(element) ?? (matches(element, "[contenteditable]:read-write") ? "textbox" : tagOf(element));
}

/** The cross on a tab, or the box in a tree's node, does what the words beside it do not say. */
function actsByItself(part: Element, control: Element): boolean {
  if (tagOf(control) === "button" || isTelling(renderedText(part))) return false;
  const does = meaningOf([attribute(part, "class") ?? ""]);
  const says = meaningOf([renderedText(control)]);
  const removes = (words: Set<string>): boolean => words.has("close") || words.has("delete");
  return says.size > 0 && (does.has("checkbox") || (removes(does) && !removes(says)));
}

/** The control itself, for the icon or the text that fills it. */
export function subjectOf(element: Element): Element {
  const control = closest(element, (one) => matches(one, CONTROL));
  if (!control || control === element) return element;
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

/** "Row 2, quantity" names a position, which passes on to the next row. */
function withoutRowNumber(element: Element, name: string): string {
  const rest = name.replace(/\brow \d{1,3}\b[,:]?/i, "");
  return rest !== name && isTelling(rest) && matches(element, ":is(tr,[role=row]) *") ? rest : name;
}

function namesOf(element: Element, role: string): string[] {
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
    kindOf(role) !== "box" && isField && (name === "" || name === collapse(placeholder)) ? captionOf(element, name === "") : "";
  const tooltip = ["title", "data-tooltip", "data-bs-original-title", "data-original-title"]
    .map((one) => attribute(element, one))
    .find(Boolean);
  const names = [name, text, placeholder, caption, tooltip ?? ""].map((one) =>
    clip(withBadgesMarked(element, collapse(withoutRowNumber(element, one)))),
  );
  return [...new Set(names)].filter(Boolean);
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

export function classesOf(element: Element): string[] {
  // The icons in a mere wrapper are those of the controls in it.
  const isWrapper = !matches(element, CONTROL) && select(element, CONTROL).length > 0;
  const icons = isWrapper ? [] : Array.from(select(element, "i,svg,use,img,[class*=icon]")).slice(0, 3);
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
  const names = namesOf(element, role);
  // A box's drawing shows its state.
  const drawing = names.some(isTelling) || kindOf(role) !== "button" ? "" : drawingOf(element);
  return { role, names, marks: marksOf(element), href: attribute(element, "href") ?? "", classes: classesOf(element), drawing, grid: gridOf(element, names[0] ?? "") };
}

/** Twins, such as the Delete button of each row, have one signature. Only their surroundings tell them apart. */
export function signatureOf({ role, names: [name = ""], marks, classes, drawing, grid }: Traits): string {
  const purpose = Object.entries(marks).filter(
    ([mark]) => mark !== "id" && mark !== "href" && (kindOf(role) !== "box" || mark !== "value"),
  );
  const markup = isTelling(name) ? "" : `${classes.join()} ${purpose.join().replace(/\d+/g, "")}`;
  return `${kindOf(role)} ${fold(name)} ${markup} ${drawing} ${grid}`;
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
  return fold(recorded) === fold(seen) || fold(recorded) === fold(withoutCounts(seen));
}
