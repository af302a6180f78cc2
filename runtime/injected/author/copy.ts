// A still copy of a page, on which code can be tried after the page has moved on. It runs no script and loads nothing.
import { attribute, boxOf, firstChildOf, hasArea, isFrame, matches, nextSiblingOf, renderedText, shadowOf, tagOf } from "../dom";
import { elementOf, refOf } from "../locate/refs";
import { itemAround, type ItemTexts, itemTexts } from "./items";
import { signsOfMore } from "./pager";

/** Holds no number, so that a secret can be replaced anywhere in its JSON. */
interface Copied {
  /** The same in each copy of one element. */
  identity: string;
  tag: string;
  space?: string;
  attributes: Record<string, string>;
  style: string;
  value?: string;
  isOn?: boolean;
  children: Child[];
  shadow?: Child[];
}
type Child = Copied | string;

const HTML = "http://www.w3.org/1999/xhtml";
const MOST_ELEMENTS = 50_000;
const LEFT_OUT = "script,style,link,meta,base,noscript,template,object,embed,source,head";
const ACTIVE = /^(on|src|style$|poster$|background$|autofocus$|loading$|ping$|xlink:)/;
const STYLES = ["display", "visibility", "text-transform", "white-space", "flex-direction", "order"];
const ID_LISTS = ["id", "class", "for", "form", "list", "headers", "aria-labelledby", "aria-describedby", "aria-controls", "aria-owns"];

let targets: Element[] = [];

const identities = new WeakMap<Element, string>();

function identityOf(element: Element): string {
  const identity = identities.get(element) ?? Math.random().toString(36).replace(/\d/g, (digit) => "ABCDEFGHIJ".charAt(Number(digit)));
  identities.set(element, identity);
  return identity;
}

/** Has the next copy mark this element as that of a step. */
export function markTarget(element: Element | Document): { ref: string; isInItem: boolean } | null {
  if (!(element instanceof Element)) return null;
  targets.push(element);
  return { ref: refOf(element), isInItem: itemAround(element) !== null };
}

function styleOf(element: Element): string {
  const style = getComputedStyle(element);
  // Without its style sheet, an icon would have no size, and a collapsed panel would have one.
  const size = hasArea(boxOf(element)) ? "min-width:1px;min-height:1px;padding:1px" : "width:0;height:0;padding:0;border:0;margin:0";
  const isCollapsed = !hasArea(boxOf(element)) && style.overflow !== "visible";
  return [...STYLES.map((name) => `${name}:${style.getPropertyValue(name)}`), size, isCollapsed ? "overflow:hidden" : ""].join(";");
}

function nodesIn(parent: Node): Node[] {
  const nodes: Node[] = [];
  for (let node = firstChildOf(parent); node; node = nextSiblingOf(node)) nodes.push(node);
  return nodes;
}

function copier(secretFields: (Element | null)[]): (element: Element) => Copied {
  let count = 0;
  const childrenIn = (parent: Node): Child[] =>
    nodesIn(parent).flatMap((node): Child[] => {
      if (node.nodeType === Node.TEXT_NODE) return [node.nodeValue ?? ""];
      return node.nodeType === Node.ELEMENT_NODE && !matches(node as Element, LEFT_OUT) ? [copy(node as Element)] : [];
    });
  const copy = (element: Element): Copied => {
    if (++count > MOST_ELEMENTS) throw new RangeError();
    const names = Element.prototype.getAttributeNames.call(element).filter((name) => !ACTIVE.test(name));
    const isPassword = matches(element, "input[type=password]") || secretFields.includes(element);
    const attributes = Object.fromEntries(names.map((name) => [name, isPassword && name === "value" ? "" : (attribute(element, name) ?? "")]));
    if (targets.includes(element)) attributes["data-hag-target"] = String(targets.indexOf(element));
    const made: Copied = { identity: identityOf(element), tag: tagOf(element), attributes, style: styleOf(element), children: childrenIn(element) };
    if (element.namespaceURI !== HTML) made.space = element.namespaceURI ?? "";
    if (matches(element, "input:not([type=file]),textarea") && !isPassword) made.value = (element as HTMLInputElement).value;
    if (matches(element, "input,option")) made.isOn = matches(element, ":checked");
    const shadow = shadowOf(element);
    if (shadow) made.shadow = childrenIn(shadow);
    if (isFrame(element)) {
      const body = element.contentDocument?.body;
      made.children = body ? [copy(body)] : [];
      if (!body) attributes["data-hag-unread"] = "";
    }
    return made;
  };
  return copy;
}

interface PageCopy extends ItemTexts {
  /** Null for a page that is too large. */
  content: string | null;
  shown: string;
  signs: ReturnType<typeof signsOfMore>;
}

/** The fields with these references hold a secret, so they are copied empty. */
export function copyPage(_root: unknown, secretFields: string[]): PageCopy {
  const root = document.documentElement;
  const values = Array.from(document.querySelectorAll<HTMLInputElement>("input:not([type=hidden],[type=password]),textarea,select"));
  const shown = [renderedText(root), ...values.map((field) => `${field.value} ${String(field.checked)}`)].join("\n");
  const facts = { ...itemTexts(root), shown, signs: signsOfMore(document) };
  try {
    return { ...facts, content: JSON.stringify(copier(secretFields.map(elementOf))(document.body)) };
  } catch (error) {
    if (error instanceof RangeError) return { ...facts, content: null };
    throw error;
  } finally {
    targets = [];
  }
}

type Change = "none" | "blank" | "restyled" | "columns" | "reworded";

const built = new Map<string, HTMLElement>();

/** An element that outlived a step does so here too, so that a loop can keep hold of its row. */
function emptyElementFor(copied: Copied): HTMLElement {
  const element = built.get(copied.identity) ?? (document.createElementNS(copied.space ?? HTML, copied.tag) as HTMLElement);
  built.set(copied.identity, element);
  for (const name of Element.prototype.getAttributeNames.call(element)) Element.prototype.removeAttribute.call(element, name);
  Element.prototype.replaceChildren.call(element);
  shadowOf(element)?.replaceChildren();
  return element;
}

function build(copied: Child, parent: ParentNode, change: Change): void {
  if (typeof copied === "string") {
    Node.prototype.appendChild.call(parent, new Text(copied));
    return;
  }
  const element = emptyElementFor(copied);
  for (const [name, value] of Object.entries(copied.attributes)) {
    const isRenamed = change === "restyled" && ID_LISTS.includes(name);
    if (/^[a-z_][\w.:-]*$/i.test(name)) element.setAttribute(name, isRenamed ? value.replace(/\S+/g, "$&-renamed") : value);
  }
  element.style.cssText = copied.style;
  Node.prototype.appendChild.call(parent, element);
  const inside = isFrame(element) ? element.contentDocument?.documentElement : element;
  if (isFrame(element) && copied.children.length > 0) inside?.replaceChildren();
  for (const child of copied.children) if (inside) build(child, inside, change);
  const shadow = copied.shadow && (shadowOf(element) ?? element.attachShadow({ mode: "open" }));
  for (const child of copied.shadow ?? []) if (shadow) build(child, shadow, change);
  if (copied.value !== undefined) (element as HTMLInputElement).value = copied.value;
  if (element instanceof HTMLInputElement) element.checked = copied.isOn === true;
  if (element instanceof HTMLOptionElement) element.selected = copied.isOn === true;
}

/** Moves the last column of each table that has headings to the front. */
function moveColumns(): void {
  for (const table of Array.from(document.querySelectorAll("table"))) {
    const rows = Array.from(table.rows);
    const isHeaded = Array.from(rows[0]?.cells ?? []).filter((cell) => tagOf(cell) === "th").length > 1;
    if (!isHeaded || table.querySelector("[colspan]:not([colspan='1']),[rowspan]:not([rowspan='1'])")) continue;
    for (const row of rows) row.prepend(...Array.from(row.cells).slice(-1));
  }
}

interface Wording {
  text: string;
  /** It is looked for inside longer texts too. */
  isPart: boolean;
  /** Goes after its first letter. */
  mark: string;
}

/** As a site does that has come to call something by another word. */
function reword({ text, isPart, mark }: Wording): void {
  const escaped = text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replace(/\s+/g, "\\s+");
  const word = new RegExp(isPart ? escaped : `(?<=^\\P{L}*)${escaped}(?=\\P{L}*$)`, "giu");
  const changed = (old: string): string => old.replace(word, (found) => found.replace(/\p{L}/u, `$&${mark}`));
  for (const element of built.values()) {
    for (const node of nodesIn(element)) if (node instanceof Text) node.data = changed(node.data);
    for (const name of ["alt", "title", "aria-label", "value"]) {
      const old = attribute(element, name);
      if (old !== null) element.setAttribute(name, changed(old));
    }
    if (matches(element, "input:not([type=file]),textarea")) (element as HTMLInputElement).value = changed((element as HTMLInputElement).value);
  }
}

/** Replaces the document, which must be a blank page of the runtime's own. */
export function showCopy(_root: unknown, { content, change, wording }: { content: string; change: Change; wording: Wording }): null {
  document.documentElement.replaceChildren(...(change === "blank" ? [document.createElement("body")] : []));
  if (change !== "blank") build(JSON.parse(content) as Copied, document.documentElement, change);
  if (change === "columns") moveColumns();
  if (change === "reworded") reword(wording);
  return null;
}
