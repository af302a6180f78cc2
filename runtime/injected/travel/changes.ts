// Follows a document, and gives the records of the nodes that have changed since it was last asked.
import { attribute, isConnected, isFrame, parentNodeOf, shadowOf, tagOf } from "../dom";
import type { NodeRecord, State } from "./format";
import { type Drawn, pixelsOf } from "./pixels";
import { elementRecord, isField, liveState, type Recorded, type Refer, rootRecord, rootState, rulesOf, styleRecord } from "./records";

const MOST_NODES = 50_000;
const MOST_CHARACTERS = 8_000_000;
const MOST_DRAWINGS = 16;
const NOTICE = /toast|snackbar|notif|flash|alert/i;

const ids = new WeakMap<Recorded, number>([[document, 1]]);
let lastId = 1;

export function idOf(node: Recorded): number {
  let id = ids.get(node);
  if (id === undefined) ids.set(node, (id = ++lastId));
  return id;
}

function isInPage(node: Recorded): boolean {
  return !(node instanceof Node) || (isConnected(node) && Node.prototype.contains.call(document, hostOf(node)));
}

function hostOf(node: Node): Node {
  const root = Node.prototype.getRootNode.call(node);
  return root instanceof ShadowRoot ? hostOf(root.host) : node;
}

function isNotice(element: Element, attributes: string[]): boolean {
  for (let at = 0; at < attributes.length; at += 2) {
    const [name, value = ""] = [attributes[at], attributes[at + 1]];
    if (name === "role" ? value === "alert" || value === "status" : name === "aria-live" || (name === "class" && NOTICE.test(value))) return element instanceof HTMLElement;
  }
  return false;
}

function isDrawn(element: Element): element is Drawn {
  return element instanceof HTMLCanvasElement || element instanceof HTMLVideoElement || (element instanceof HTMLImageElement && element.src.startsWith("blob:"));
}

function weightOf([, , attributes, children, state]: NodeRecord): number {
  let weight = (state?.value?.length ?? 0) + (state?.pixels?.length ?? 0);
  for (const text of attributes) weight += text.length;
  for (const child of children) weight += typeof child === "string" ? child.length : 6;
  return weight;
}

export class Changes {
  readonly notices = new Set<HTMLElement>();
  isCut = false;

  private known = new WeakSet<Recorded>();
  private dirty = new Set<Recorded>();
  /** No observer saw what became of these while they were out of the document. */
  private readonly added = new Set<Recorded>();
  /** What can change with no mutation, with how it last was. */
  private readonly polled = new Map<Recorded, string>();
  private readonly drawings = new Map<Drawn, string | undefined>();
  private readonly scrolls = new WeakMap<Recorded, [number, number]>();
  private readonly scrolled = new Set<Element>();
  private readonly observer = new MutationObserver((records) => {
    this.note(records);
    this.onChange();
  });

  constructor(
    private readonly onChange: () => void,
    private readonly nameFrame: (frame: HTMLIFrameElement) => string,
  ) {}

  readonly onScroll = ({ target }: Event): void => {
    const element = target instanceof Element ? target : document.scrollingElement;
    if (element) this.scrolled.add(element);
    this.onChange();
  };

  /** The next records are of the whole document. */
  restart(): void {
    this.known = new WeakSet();
    this.dirty = new Set([document]);
    this.isCut = false;
    this.polled.clear();
  }

  /** Has the next records hold this element, whatever the limits, and the place to which each panel around it has scrolled. */
  include(element: Element): void {
    const isKnown = this.known.has(element);
    for (let node: Node | null = element; node; node = node instanceof ShadowRoot ? node.host : parentNodeOf(node)) {
      if (node instanceof Element) this.scrolled.add(node);
      if (!isKnown) this.dirty.add(node as Recorded);
    }
  }

  /** Looks at the canvases and their like, which is slow. */
  redraw(): void {
    for (const [element, before] of this.drawings) {
      if (!element.isConnected) this.drawings.delete(element);
      if (!element.checkVisibility()) continue;
      const pixels = pixelsOf(element);
      if (pixels === before) continue;
      this.drawings.set(element, pixels);
      this.dirty.add(element);
    }
  }

  take(): NodeRecord[] {
    this.note(this.observer.takeRecords());
    this.poll();
    const records = new Map<Recorded, NodeRecord>();
    const room = { nodes: MOST_NODES, characters: MOST_CHARACTERS };
    for (const node of this.dirty) if (!records.has(node) && isInPage(node)) this.walk(node, records, room);
    this.dirty.clear();
    this.added.clear();
    return [...records.values()];
  }

  private note(records: MutationRecord[]): void {
    for (const { target, addedNodes } of records) {
      const node = target instanceof CharacterData ? parentNodeOf(target) : target;
      if (node && this.known.has(node as Recorded)) this.dirty.add(node as Recorded);
      for (const one of addedNodes) if (one instanceof Element && this.known.has(one)) this.added.add(one);
    }
  }

  private poll(): void {
    for (const [node, before] of this.polled) {
      if (node instanceof Node && !isConnected(node)) this.polled.delete(node);
      else if (this.glanceAt(node) !== before) this.dirty.add(node);
    }
    if (document.scrollingElement) this.scrolled.add(document.scrollingElement);
    for (const element of this.scrolled) {
      const now: [number, number] = [Reflect.get(Element.prototype, "scrollLeft", element), Reflect.get(Element.prototype, "scrollTop", element)];
      if (String(now) === String(this.scrolls.get(element) ?? [0, 0])) continue;
      this.scrolls.set(element, now);
      this.dirty.add(element);
    }
    this.scrolled.clear();
  }

  /** A text that differs when the node's state does. */
  private glanceAt(node: Recorded): string {
    if (node instanceof CSSStyleSheet) {
      const rules = rulesOf(node);
      const [first, last] = [rules?.[0], rules?.[rules.length - 1]];
      return String([rules?.length, first && idOf(first), last && idOf(last)]);
    }
    if (node instanceof HTMLInputElement) return `${node.value} ${String(node.checked)} ${String(node.indeterminate)}`;
    if (node instanceof Element) return isField(node) ? node.value : JSON.stringify([liveState(node, idOf), shadowOf(node) !== null]);
    return node instanceof CSSRule ? "" : String(node.adoptedStyleSheets.map(idOf));
  }

  /** In the document's order, so that it is the end of a huge page that is left out. */
  private walk(top: Recorded, records: Map<Recorded, NodeRecord>, room: { nodes: number; characters: number }): void {
    const stack: [Recorded, boolean][] = [[top, this.added.has(top)]];
    for (let next = stack.pop(); next; next = stack.pop()) {
      const [node, isRenewed] = next;
      if (node !== top && (room.nodes <= 0 || room.characters <= 0)) {
        this.isCut = true;
        return;
      }
      const below: [Recorded, boolean][] = [];
      const record = this.recordOf(node, (child) => {
        const renews = isRenewed || this.added.has(child);
        if (renews || !this.known.has(child)) below.push([child, renews]);
        return idOf(child);
      });
      records.set(node, record);
      this.known.add(node);
      room.nodes--;
      room.characters -= weightOf(record);
      for (let child = below.pop(); child; child = below.pop()) stack.push(child);
    }
  }

  private recordOf(node: Recorded, refer: Refer): NodeRecord {
    if (node instanceof Element) return this.describe(node, refer);
    if (!(node instanceof CSSRule)) this.polled.set(node, this.glanceAt(node));
    if (!(node instanceof Node)) return styleRecord(idOf(node), node, refer);
    this.observer.observe(node, { subtree: true, childList: true, attributes: true, characterData: true });
    if (node instanceof ShadowRoot) node.addEventListener("scroll", this.onScroll, { capture: true, passive: true });
    return rootRecord(idOf(node), node, rootState(node, refer), refer);
  }

  private describe(element: Element, refer: Refer): NodeRecord {
    let state = liveState(element, refer);
    // A custom element gets its shadow root when it is defined.
    if (state ?? (tagOf(element).includes("-") && !shadowOf(element))) this.polled.set(element, this.glanceAt(element));
    const scroll = this.scrolls.get(element);
    if (scroll) state = { ...state, scroll };
    if (isFrame(element)) state = { ...state, frame: this.nameFrame(element) };
    if (isDrawn(element)) state = { ...state, ...this.drawingOf(element) };
    const record = elementRecord(idOf(element), element, state, refer);
    if (isNotice(element, record[2]) && attribute(element, "aria-live") !== "off") this.notices.add(element as HTMLElement);
    return record;
  }

  private drawingOf(element: Drawn): State {
    if (!this.drawings.has(element) && this.drawings.size < MOST_DRAWINGS) this.drawings.set(element, pixelsOf(element));
    return { pixels: this.drawings.get(element), size: [element.offsetWidth, element.offsetHeight] };
  }
}
