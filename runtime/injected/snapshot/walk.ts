// Reads one document, or a part of it, as a model sees it: controls, structure and visible text.
import { labelElementsOf } from "../aria/labels";
import { whileStill } from "../still";
import { isOneOf } from "../aria/roles";
import { boxOf, childrenOf, closest, collapse, contains, isFrame, isVisible, matches, parentOf, tagOf } from "../dom";
import { refOf } from "../locate/refs";
import { isAdOrTracker } from "./ads";
import { describe, optionsOf, scrolledShare, withAttributes } from "./describe";
import { generatedText, mayGenerate } from "./generated";
import { type Entry, entryFor, type Line, type Options } from "./line";
import { remembered } from "./memory";
import { tidy, withoutLabels } from "./tidy";
import { isPassword } from "../secrets/fields";

const UNSEEN = "head script style noscript template title desc defs metadata";
const OPAQUE = "input textarea select iframe frame canvas video audio progress meter";

/** The entries inside one parent. Text gathers until a block or another entry ends it. */
class Siblings {
  private readonly entries: Entry[] = [];
  private text = "";
  private holder: Element | null = null;

  addText(text: string, parent: Element): void {
    if (!text) return;
    this.text += text;
    if (text.trim()) this.holder = closest(this.holder ?? parent, (outer) => contains(outer, parent));
  }

  add(entries: Entry[]): void {
    this.endText();
    for (const entry of entries) this.entries.push(entry);
  }

  endText(): void {
    if (!this.text) return;
    const text = collapse(this.text);
    const boxed = closest(this.holder, (one) => getComputedStyle(one).display !== "contents");
    if (text) this.entries.push(entryFor(boxed, "", text));
    this.text = "";
    this.holder = null;
  }

  finish(): Entry[] {
    this.endText();
    return this.entries;
  }
}

function asRendered(text: string, style: CSSStyleDeclaration): string {
  if (style.textTransform === "uppercase") return text.toUpperCase();
  return style.textTransform === "lowercase" ? text.toLowerCase() : text;
}

// A styled checkbox hides its input, and shows a label.
function isBehindLabel(element: Element): boolean {
  return matches(element, "input:is([type=checkbox],[type=radio])") && labelElementsOf(element).some(isVisible);
}

function hidesContent(element: Element, style: CSSStyleDeclaration): boolean {
  if (style.display === "contents") return false;
  if (!Element.prototype.checkVisibility.call(element)) return true;
  if (style.overflow === "visible" || style.display === "inline" || isOneOf(tagOf(element), "html body")) return false;
  const { width, height } = boxOf(element);
  // What is fixed or absolute inside may escape the clipping.
  const escapes = (child: Node): boolean =>
    child instanceof Element && (getComputedStyle(child).position === "fixed" || childrenOf(child).some(escapes));
  const isShut = (width === 0 && style.overflowX !== "visible") || (height === 0 && style.overflowY !== "visible");
  return isShut && !childrenOf(element).some(escapes);
}

class Walk {
  private readonly mayGenerate = mayGenerate();

  constructor(private readonly options: Options) {}

  visit(element: Element, into: Siblings, inControl: boolean): void {
    const tag = tagOf(element);
    if (isOneOf(tag, UNSEEN) || (isFrame(element) && !this.options.verbatim && isAdOrTracker(element))) return;
    const style = getComputedStyle(element);
    const mayHide = this.options.withHidden ? !isFrame(element) : isBehindLabel(element);
    if (!mayHide && hidesContent(element, style)) return;

    const isShown = mayHide || style.visibility === "visible";
    const generates = this.mayGenerate(element);
    let entry = isShown && !isOneOf(tag, "html body") ? describe(element, style, inControl, generates) : null;
    if (!entry && tag === "body" && matches(element, ":read-write")) entry = describe(element, style, false, generates);
    if (isShown && this.options.tags?.includes(tag))
      entry = withAttributes(entry ?? entryFor(element, "element"), element);
    if (entry) {
      this.complete(entry, element, style, inControl);
      into.add(this.options.verbatim ? [entry] : tidy(entry));
      return;
    }
    const isBlock = !/^(inline|contents|ruby)/.test(style.display) || isOneOf(tag, "br label text");
    // Boxes that sit side by side are not one word, even with no space between them.
    const gap = style.display.startsWith("inline-") ? " " : "";
    if (isBlock) into.endText();
    into.addText(gap, element);
    this.visitContent(element, style, into, inControl);
    into.addText(gap, element);
    if (isBlock) into.endText();
  }

  private complete(entry: Entry, element: Element, style: CSSStyleDeclaration, inControl: boolean): void {
    const inside = new Siblings();
    if (element instanceof HTMLSelectElement) inside.add(optionsOf(element));
    // Inside a button or a link, an icon or a hand cursor is no control of its own.
    const isLeaf = entry.role === "icon" || isOneOf(entry.role, "button link checkbox radio switch option");
    this.visitContent(element, style, inside, inControl || isLeaf);
    entry.children = inside.finish();
  }

  private visitContent(element: Element, style: CSSStyleDeclaration, into: Siblings, inControl: boolean): void {
    if (isOneOf(tagOf(element), OPAQUE) || style.getPropertyValue("content-visibility") === "hidden") return;
    const isOpen = style.visibility === "visible" && !matches(element, "details:not([open])");
    const showsText = (isOpen || this.options.withHidden === true) && !isPassword(element, style);
    const generates = showsText && this.mayGenerate(element);
    if (generates) into.addText(generatedText(element, "::before"), element);
    for (const child of childrenOf(element)) {
      if (child instanceof Element) this.visit(child, into, inControl);
      else if (child instanceof Text && showsText)
        into.addText(asRendered(child.data, style), parentOf(child) ?? element);
    }
    if (generates) into.addText(generatedText(element, "::after"), element);
  }
}

function flatten(entries: Entry[], depth: number, lines: Line[]): Line[] {
  for (const { element, children, role, name, states, details, isControl } of entries) {
    const line: Line = { depth, role, name };
    if (element) line.ref = refOf(element);
    if (states.length > 0) line.states = states;
    if (details.length > 0) line.details = details;
    if (isControl) line.isControl = true;
    lines.push(line);
    flatten(children, depth + 1, lines);
  }
  return lines;
}

export interface Snapshot {
  url: string;
  title: string;
  scrolled: string;
  lines: Line[];
}

export function snapshot(target: Element | Document, options: Options): Snapshot {
  const read = (): Entry[] => {
    const top = new Siblings();
    const root = target instanceof Element ? target : document.firstElementChild;
    whileStill(() => {
      if (root) new Walk(options).visit(root, top, false);
    });
    return options.verbatim ? top.finish() : withoutLabels(top.finish());
  };
  // Where secrets show is never taken from memory.
  const entries = options.verbatim ? read() : remembered([target, options.tags?.join()], read);
  const scroller = document.scrollingElement;
  return {
    url: location.href,
    title: document.querySelector("title")?.text ?? "",
    scrolled: scroller && scroller.scrollHeight > scroller.clientHeight + 1 ? scrolledShare(scroller) : "",
    lines: flatten(entries, 0, []),
  };
}
