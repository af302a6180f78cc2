// The DOM as it is rendered, through open shadow roots and slots.
//
// A form's controls shadow its properties (<input name="parentNode">), in an isolated world too. So code
// that may meet a form reads it through these functions, which use the prototypes.

export type Root = Document | ShadowRoot | Element;

function getter<Owner extends object, Key extends keyof Owner>(prototype: Owner, key: Key): (owner: Owner) => Owner[Key] {
  // eslint-disable-next-line @typescript-eslint/unbound-method
  const get = Object.getOwnPropertyDescriptor(prototype, key)?.get as (this: Owner) => Owner[Key];
  return (owner) => get.call(owner);
}

export const tagOf = getter(Element.prototype, "localName");
export const shadowOf = getter(Element.prototype, "shadowRoot");
export const parentNodeOf = getter(Node.prototype, "parentNode");
export const firstChildOf = getter(Node.prototype, "firstChild");
export const nextSiblingOf = getter(Node.prototype, "nextSibling");
export const isConnected = getter(Node.prototype, "isConnected");
const firstElementOf = getter(Element.prototype, "firstElementChild");
const nextElementOf = getter(Element.prototype, "nextElementSibling");
const slotOf = getter(Element.prototype, "assignedSlot");
export const textContentOf = getter(Node.prototype, "textContent");
const innerTextOf = getter(HTMLElement.prototype, "innerText");

export function attribute(element: Element, name: string): string | null {
  return Element.prototype.getAttribute.call(element, name);
}

export function matches(element: Element, selector: string): boolean {
  return Element.prototype.matches.call(element, selector);
}

export function boxOf(element: Element): DOMRect {
  return Element.prototype.getBoundingClientRect.call(element);
}

export function rootOf(node: Node): Document | ShadowRoot {
  return Node.prototype.getRootNode.call(node) as Document | ShadowRoot;
}

/** Matches below `root`, without entering shadow roots. */
export function select(root: Root, selector: string): NodeListOf<Element> {
  // eslint-disable-next-line @typescript-eslint/no-deprecated
  return root instanceof Element ? Element.prototype.querySelectorAll.call(root, selector) : root.querySelectorAll(selector);
}

export function isShadowBoundary(element: Element): boolean {
  return shadowOf(element) !== null || element instanceof HTMLSlotElement;
}

/** No element is below it, even in a shadow root or a slot, which spares a search. */
export function isLeaf(element: Element): boolean {
  return firstElementOf(element) === null && !isShadowBoundary(element);
}

/** The element that `node` is rendered inside: its slot, its parent, or its shadow root's host. */
export function parentOf(node: Node): Element | null {
  const slot = node instanceof Element ? slotOf(node) : node instanceof Text ? node.assignedSlot : null;
  const parent = slot ?? parentNodeOf(node);
  return parent instanceof ShadowRoot ? parent.host : parent instanceof Element ? parent : null;
}

/** The nodes rendered inside `parent`: its shadow root's, those assigned to a slot, or its own. */
export function childrenOf(parent: Root): Node[] {
  if (parent instanceof HTMLSlotElement) {
    const assigned = parent.assignedNodes();
    if (assigned.length > 0) return assigned;
  }
  const holder = (parent instanceof Element ? shadowOf(parent) : null) ?? parent;
  const children: Node[] = [];
  for (let child = firstChildOf(holder); child; child = nextSiblingOf(child)) children.push(child);
  return children;
}

/** `element` or its nearest rendered ancestor that passes `test`. */
export function closest(element: Element | null, test: (candidate: Element) => boolean): Element | null {
  while (element && !test(element)) element = parentOf(element);
  return element;
}

/** Whether `inner` is `outer` or is rendered inside it. */
export function contains(outer: Element, inner: Element | null): boolean {
  return closest(inner, (candidate) => candidate === outer) !== null;
}

export function isFrame(element: Element): element is HTMLIFrameElement {
  const tag = tagOf(element);
  return tag === "iframe" || tag === "frame";
}

export function hasArea(box: DOMRect): boolean {
  return box.width > 0 && box.height > 0;
}

export function boxOfText(text: Text): DOMRect {
  const range = new Range();
  range.selectNodeContents(text);
  return range.getBoundingClientRect();
}

/** The image that an <area> is drawn on. Any other element stands for itself. */
export function surfaceOf(element: Element): Element {
  const map = element instanceof HTMLAreaElement ? element.closest("map") : null;
  return (map && select(rootOf(map), `img[usemap="#${CSS.escape(map.name || map.id)}"]`)[0]) ?? element;
}

/** A link or a dialog whose content floats, or is positioned, shows that content and has no size itself. */
function showsOverflow(element: Element): boolean {
  if (!matches(element, "a[href], button, label, [role]") || getComputedStyle(element).overflow !== "visible") return false;
  return childrenOf(element).some((child) => child instanceof Element && isVisible(child));
}

/** The box of a shape leaves its stroke out, so that of a level line has no height. */
function isStraightLine(element: Element): boolean {
  if (!(element instanceof SVGGraphicsElement) || element instanceof SVGSVGElement) return false;
  const { width, height } = boxOf(element);
  return width + height > 0 && [element, ...select(element, "*")].some((one) => getComputedStyle(one).stroke !== "none");
}

function defersLayout(element: Element): boolean {
  return getComputedStyle(element).getPropertyValue("content-visibility") === "auto";
}

function isYetToBeSized(element: Element): boolean {
  return firstChildOf(element) !== null && defersLayout(element);
}

const WITH_VISIBILITY = { checkVisibilityCSS: true };

/** It takes part in the layout, if with no size, and is not `visibility: hidden`. */
export function isRendered(element: Element): boolean {
  return Element.prototype.checkVisibility.call(element, WITH_VISIBILITY);
}

/** It has a box and is not `visibility: hidden`. Opacity does not count. */
export function isVisible(element: Element): boolean {
  const surface = surfaceOf(element);
  if (isRendered(surface)) return hasArea(boxOf(surface)) || showsOverflow(element) || isStraightLine(element) || isYetToBeSized(element);
  const style = getComputedStyle(element);
  if (style.display !== "contents" || style.visibility !== "visible") return false;
  return childrenOf(element).some((child) =>
    child instanceof Element ? isVisible(child) : child instanceof Text && hasArea(boxOfText(child)),
  );
}

const roomless = /[\u200b\u00ad\u200e\u200f\u061c\u202a-\u202e\u2066-\u2069]/g;
const isCollapsed = /^[!-~]{0,64}$/;

/** Collapses white space, no-break spaces included, and drops characters that take no room, such as direction marks. */
export function collapse(text: string): string {
  return isCollapsed.test(text) ? text : text.replace(roomless, "").replace(/\s+/g, " ").trim();
}

/** The text that a person sees in `element`, with white space collapsed. */
export function renderedText(element: Element): string {
  return collapse(rawText(element));
}

/** The same, with its line breaks. Indents stay where the page shows them. */
export function renderedLines(element: Element): string {
  const whole = element instanceof HTMLTextAreaElement ? element.value : rawText(element);
  const text = whole.replace(roomless, "").replaceAll("\u00a0", " ").replace(/^\s*\n/, "").trimEnd();
  return text.split("\n").map((line) => line.trimEnd()).join("\n");
}

/** Whether it, or anything below it, is a shadow host or a slot. */
function crossesShadow(element: Element): boolean {
  if (isShadowBoundary(element)) return true;
  for (let child = firstElementOf(element); child; child = nextElementOf(child)) if (crossesShadow(child)) return true;
  return false;
}

/** `content-visibility: auto` puts off the layout of what is out of view, and innerText then leaves it out. */
function hasSkippedText(element: Element, shown: string): boolean {
  const sizeOf = (text: string): number => text.replace(/\s+/g, "").length;
  const whole = textContentOf(element) ?? "";
  if (shown === whole || sizeOf(shown) >= sizeOf(whole) || !Element.prototype.checkVisibility.call(element)) return false;
  return closest(element, defersLayout) !== null || Array.prototype.some.call(select(element, "*"), defersLayout);
}

// innerText knows about layout, but stops at shadow roots and slots.
function rawText(element: Element): string {
  if (crossesShadow(element)) return textByParts(element);
  if (!(element instanceof HTMLElement)) return textContentOf(element) ?? "";
  const text = innerTextOf(element);
  return hasSkippedText(element, text) ? textByParts(element) : text;
}

function textByParts(element: Element): string {
  const { whiteSpace, visibility, textTransform } = getComputedStyle(element);
  const isClosed = element instanceof HTMLDetailsElement && !element.open;
  let text = "";
  for (const child of childrenOf(element)) {
    if (isClosed && !(child instanceof Element && tagOf(child) === "summary")) continue;
    if (child instanceof Text && visibility === "visible") {
      const piece = whiteSpace.startsWith("pre") ? child.data : child.data.replace(/\s+/g, " ");
      text += transformed(text.endsWith("\n") && piece === " " ? "" : piece, textTransform);
    }
    if (!(child instanceof Element)) continue;
    const { display } = getComputedStyle(child);
    if (display === "none") continue;
    const isInline = (display.startsWith("inline") || display === "contents") && tagOf(child) !== "br";
    if (!isInline && !text.endsWith("\n")) text += "\n";
    text += isInline || tagOf(child) === "br" ? rawText(child).replace(/^\n$/, "") : `${rawText(child)}\n`;
  }
  return text;
}

export function transformed(text: string, transform: string): string {
  if (transform === "capitalize") return text.replace(/(?<![\p{L}\p{N}'’_])\p{L}/gu, (letter) => letter.toUpperCase());
  return transform === "uppercase" ? text.toUpperCase() : transform === "lowercase" ? text.toLowerCase() : text;
}
