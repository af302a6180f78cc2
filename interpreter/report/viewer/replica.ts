// Builds a recorded document in a frame. Three things each keep the page's code from running or loading anything: nothing is
// parsed as markup and active attributes are left out, the frame's sandbox allows no script, and the report's policy no request.
import type { Child, NodeRecord, State } from "../../../runtime/injected/travel/format";
import { h } from "./dom";
import type { History, Past } from "./history";
import { dataUrl, linkedCss, offlineCss } from "./styles";

const HTML = "http://www.w3.org/1999/xhtml";
const DEEPEST_NODE = 1000;
const DEEPEST_FRAME = 8;
const LEFT_OUT = /^(script|meta|base|source|track|set|animate\w*|portal|fencedframe)$/i;
const ACTIVE = /^(on.*|.*src|srcset|srcdoc|.*href|data|(form)?action|(form)?target|ping|poster|background|auto(focus|play)|sandbox|allow|csp|loading|download|manifest|code(base)?)$/i;
const HATCHING = "repeating-linear-gradient(45deg, #8882 0 8px, #8884 8px 16px)";

export interface Spot {
  document: string;
  id: number;
}

export function sandboxedFrame(title: string): HTMLIFrameElement {
  return h("iframe", { title, sandbox: "allow-same-origin" }) as HTMLIFrameElement;
}

/** Outlines the element, and gives the way to undo that. */
export function outline(element: Element, colour: string): () => void {
  const { style } = element as HTMLElement;
  const before = style.cssText;
  style.setProperty("outline", `3px solid ${colour}`, "important");
  style.setProperty("outline-offset", "-1px", "important");
  style.setProperty("box-shadow", `0 0 0 7px ${colour}55, inset 0 0 0 100vmax ${colour}22`, "important");
  return () => (style.cssText = before);
}

function flagAround(element: Element | undefined, name: string): void {
  for (let node: Node | null | undefined = element; node; node = node.parentNode ?? (node as ShadowRoot).host) (node as Partial<Element>).setAttribute?.(name, "");
}

/** Where an animation leaves its element, unless that is out of sight, as it is for a toast that fades in and out. */
function settle(animation: Animation): void {
  const { endTime = 0 } = animation.effect?.getComputedTiming() ?? {};
  const { target } = animation.effect as KeyframeEffect;
  animation.pause();
  if (endTime === Infinity) return;
  animation.finish();
  if (!target || !("animationName" in animation) || getComputedStyle(target).opacity !== "0") return;
  animation.pause();
  animation.currentTime = Number(endTime) / 2;
}

/** A tab at one snapshot, with all of its frames. */
export class Replica {
  readonly spots = new WeakMap<Element, Spot>();
  readonly documents: Document[] = [];
  readonly top: Past | undefined;
  private readonly elements = new Map<string, Element>();

  /** `holder` must be in the report's document. */
  constructor(
    readonly history: History,
    readonly index: number,
    tab: string,
    holder: HTMLIFrameElement,
  ) {
    const focused = document.activeElement;
    this.top = history.at(tab, index);
    if (this.top) {
      const { size, isDark } = this.top.view;
      Object.assign(holder.style, { width: `${size[0]}px`, height: `${size[1]}px`, colorScheme: isDark ? "dark" : "light" });
    }
    this.fill(holder, this.top, 0);
    // A modal takes the focus.
    if (document.activeElement !== focused && focused instanceof HTMLElement) focused.focus({ preventScroll: true });
  }

  elementAt({ document, id }: Spot): Element | undefined {
    return this.elements.get(`${document} ${id}`);
  }

  note(element: Element, spot: Spot): void {
    this.elements.set(`${spot.document} ${spot.id}`, element);
    this.spots.set(element, spot);
  }

  inside({ frame = "" }: State): Past | undefined {
    return this.history.at(this.history.links.get(frame) ?? "", this.index);
  }

  fill(holder: HTMLIFrameElement, past: Past | undefined, depth: number): void {
    const inner = holder.contentDocument;
    if (!inner || depth > DEEPEST_FRAME) return;
    inner.open();
    // The one way to choose between the two modes of layout.
    // eslint-disable-next-line @typescript-eslint/no-deprecated
    inner.write(past?.view.isQuirky ? "<html>" : "<!doctype html>");
    inner.close();
    inner.adoptedStyleSheets = [];
    for (const type of ["click", "auxclick", "submit", "beforeinput", "dragstart"]) inner.addEventListener(type, (event) => event.preventDefault(), true);
    this.documents.push(inner);
    if (past) new Builder(this, past, inner, depth).build();
  }
}

/** Builds one document of a replica. */
class Builder {
  private readonly history: History;
  private readonly built = new Set<number>();
  private readonly sheets = new Map<number, CSSStyleSheet>();
  private readonly roots: (Document | ShadowRoot)[] = [];
  /** What can be done only to an element that is in its document. */
  private readonly whenPlaced: (() => void)[] = [];
  private readonly scrolls: [Element, [number, number]][] = [];

  constructor(
    private readonly replica: Replica,
    private readonly past: Past,
    private readonly inner: Document,
    private readonly frameDepth: number,
  ) {
    this.history = replica.history;
  }

  build(): void {
    const { inner, past } = this;
    const at = (id = 0): Element | undefined => this.replica.elementAt({ document: past.view.document, id });
    inner.replaceChildren();
    this.fillRoot(inner, 1, 0);
    flagAround(at(past.view.hovered), "data-hag-hover");
    flagAround(at(past.view.focused), "data-hag-focus-within");
    at(past.view.focused)?.setAttribute("data-hag-focus", "");
    for (const finish of this.whenPlaced) attempt(finish);
    for (const root of this.roots) for (const animation of root.getAnimations()) attempt(() => settle(animation));
    const scroll = (): void => {
      for (const [element, [left, top]] of this.scrolls) Element.prototype.scrollTo.bind(element)({ left, top, behavior: "instant" });
    };
    scroll();
    // Pictures and fonts change the layout as they are decoded.
    if (this.scrolls.length > 0) void Promise.allSettled([inner.fonts.ready, ...Array.from(inner.images, (image) => image.decode())]).then(scroll);
  }

  private fillRoot(root: Document | ShadowRoot, id: number, depth: number): void {
    const [, , , children = [], state] = this.past.nodes.get(id) ?? [];
    this.roots.push(root);
    this.append(root, children, depth);
    attempt(() => (root.adoptedStyleSheets = (state?.sheets ?? []).map((sheet) => this.sheetOf(sheet))));
  }

  private cssOf(sheet: number): string {
    const rules = this.past.nodes.get(sheet)?.[3].map((rule) => this.past.nodes.get(Number(rule))?.[3][0]) ?? [];
    return offlineCss(this.history, rules.join("\n"), this.past.view.base);
  }

  private sheetOf(id: number): CSSStyleSheet {
    let sheet = this.sheets.get(id);
    if (!sheet) {
      sheet = new (this.inner.defaultView ?? window).CSSStyleSheet();
      sheet.replaceSync(this.cssOf(id));
      this.sheets.set(id, sheet);
    }
    return sheet;
  }

  private append(parent: Node, children: Child[], depth: number): void {
    for (const child of children) {
      const node = typeof child === "string" ? this.inner.createTextNode(child) : this.elementOf(child, depth + 1);
      if (node) attempt(() => Node.prototype.appendChild.call(parent, node));
    }
  }

  private create(tag: string, space = HTML): Element {
    // A colon would make a prefix of what comes before it.
    const isPlain = /^[a-z][\w.-]*$/i.test(tag);
    return attempt(() => this.inner.createElementNS(space, isPlain ? tag : "span")) ?? this.inner.createElement("span");
  }

  private elementOf(id: number, depth: number): Element | undefined {
    const record = this.past.nodes.get(id);
    if (!record || this.built.has(id) || depth > DEEPEST_NODE || LEFT_OUT.test(record[1])) return undefined;
    this.built.add(id);
    const [, tag, attributes, children, state = {}] = record;
    const isStyle = /^(style|link)$/i.test(tag);
    const element = this.create(isStyle ? "style" : tag, state.space);
    this.replica.note(element, { document: this.past.view.document, id });
    this.setAttributes(element, attributes);
    if (isStyle) element.textContent = this.styleText(record);
    else if (tag !== "canvas") this.append(element, children, depth);
    const { shadow } = state;
    if (shadow !== undefined) attempt(() => this.fillRoot(element.attachShadow({ mode: "open" }), shadow, depth + 1));
    attempt(() => this.restore(element, tag, state));
    return element;
  }

  private styleText([, tag, attributes, children, { isOff, url = "", sheets } = {}]: NodeRecord): string {
    const { base } = this.past.view;
    if (tag === "link") {
      const kinds = attributes.find((_, at) => at % 2 === 1 && attributes[at - 1] === "rel") ?? "";
      return isOff || !/^\s*stylesheet\s*$/i.test(kinds) ? "" : linkedCss(this.history, url, base);
    }
    if (isOff) return "";
    return sheets ? sheets.map((sheet) => this.cssOf(sheet)).join("") : offlineCss(this.history, children.join(""), base);
  }

  private setAttributes(element: Element, attributes: string[]): void {
    const set = (name: string, value: string): void => attempt(() => Element.prototype.setAttribute.call(element, name, value));
    const { base } = this.past.view;
    const tag = element.localName;
    for (let at = 0; at < attributes.length; at += 2) {
      const [name = "", value = ""] = [attributes[at], attributes[at + 1]];
      if (name === "style") set(name, offlineCss(this.history, value, base));
      else if (!ACTIVE.test(name)) set(name, value);
      else if (/^(xlink:)?href$/.test(name)) set("href", tag === "image" ? dataUrl(this.history, value, base) : value.startsWith("#") ? value : "#");
      else if (/^(img|input) src$|^video poster$/.test(`${tag} ${name}`)) set(name, dataUrl(this.history, value, base));
    }
  }

  private restore(element: Element, tag: string, state: State): void {
    if (state.scroll) this.scrolls.push([element, state.scroll]);
    if (state.space) return;
    const field = element as HTMLInputElement;
    if (tag === "option") this.whenPlaced.push(() => ((element as HTMLOptionElement).selected = state.isOn === true));
    if (tag === "input" || tag === "textarea") restoreField(field, state);
    if (tag === "img" && state.url) field.src = dataUrl(this.history, state.url, this.past.view.base);
    if (state.size) this.draw(element as HTMLElement, state);
    if (tag === "iframe" || tag === "frame") {
      element.setAttribute("sandbox", "allow-same-origin");
      this.whenPlaced.push(() => this.replica.fill(element as HTMLIFrameElement, this.replica.inside(state), this.frameDepth + 1));
    }
    if (state.layer) this.whenPlaced.push(() => raise(element as HTMLDialogElement, state));
  }

  /** Where no script may run, a canvas is a plain element. */
  private draw(element: HTMLElement, { pixels = "", size: [width, height] = [0, 0] }: State): void {
    const picture = /^data:image\/\w+;base64,[\w+/=]*$/.test(pixels) ? pixels : "";
    Object.assign(element.style, { width: `${width}px`, height: `${height}px`, boxSizing: "border-box" });
    if (picture && element.localName !== "canvas") element.setAttribute(element.localName === "img" ? "src" : "poster", picture);
    else Object.assign(element.style, { backgroundImage: picture ? `url("${picture}")` : HATCHING, backgroundSize: "100% 100%" });
    this.whenPlaced.push(() => {
      if (getComputedStyle(element).display === "inline") element.style.display = "inline-block";
    });
  }
}

function restoreField(field: HTMLInputElement, { value, isOn, isMixed }: State): void {
  if (isOn !== undefined) Object.assign(field, { checked: isOn, indeterminate: isMixed === true });
  if (value === undefined || field.type === "file") return;
  // A field for numbers or dates would not take the stars of a masked one.
  if (/\*\*\*|•/.test(value) && field.localName === "input" && !/^(password|hidden|submit|button)$/.test(field.type)) field.type = "text";
  field.value = value;
}

function raise(element: HTMLDialogElement, { layer }: State): void {
  element.removeAttribute("open");
  if (layer === "popover") element.showPopover();
  else element.showModal();
}

/** A page can hold what the DOM's methods refuse to make, such as an attribute with a strange name. */
function attempt<Made>(make: () => Made): Made | undefined {
  try {
    return make();
  } catch {
    return undefined;
  }
}
