// Describes one node: its markup, and the state that markup lacks.
import { attribute, firstChildOf, matches, nextSiblingOf, shadowOf, tagOf } from "../dom";
import { secretIn } from "../secrets/fields";
import type { Child, NodeRecord, State } from "./format";

export type Recorded = Document | ShadowRoot | Element | CSSStyleSheet | CSSRule;

/** Gives a node's number, and sees to it that the node is recorded too. */
export type Refer = (node: Recorded) => number;

const HTML = "http://www.w3.org/1999/xhtml";
const LONGEST_TEXT = 4_000_000;
const LEFT_OUT = new Set(["script", "noscript", "meta", "base"]);

/** Never a part of it, since a cut could leave half of a secret, which masking would miss. */
function whole(text: string): string {
  return text.length > LONGEST_TEXT ? "(too long to record)" : text;
}

/** Adjacent texts are joined, as a reader sees them. */
function childrenIn(parent: Node, refer: Refer): Child[] {
  const children: Child[] = [];
  let text = "";
  for (let node = firstChildOf(parent); node; node = nextSiblingOf(node)) {
    if (node instanceof Text) text += node.data;
    if (!(node instanceof Element) || LEFT_OUT.has(tagOf(node))) continue;
    if (text) children.push(whole(text));
    text = "";
    children.push(refer(node));
  }
  if (text) children.push(whole(text));
  return children;
}

export function rulesOf(sheet: CSSStyleSheet | null): CSSRuleList | undefined {
  try {
    return sheet?.cssRules;
  } catch {
    return undefined;
  }
}

const parsedRules = new WeakMap<CSSStyleSheet, number>();

/** Whether a script has given it rules that its element's text lacks, as CSS-in-JS libraries do. */
function isScripted(style: HTMLStyleElement, sheet: CSSStyleSheet): boolean {
  const count = rulesOf(sheet)?.length ?? 0;
  if (!parsedRules.has(sheet)) parsedRules.set(sheet, /\{|@/.test(style.textContent) ? count : 0);
  return parsedRules.get(sheet) !== count;
}

export function isField(element: Element): element is HTMLInputElement | HTMLTextAreaElement {
  return element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
}

function fieldState(field: HTMLInputElement | HTMLTextAreaElement): State {
  if (field instanceof HTMLInputElement && (field.type === "checkbox" || field.type === "radio")) return { isOn: field.checked, isMixed: field.indeterminate };
  if (!field.value && !field.defaultValue) return {};
  return secretIn(field) === undefined ? { value: whole(field.value) } : { isSecret: true, value: field.value && "••••••••" };
}

function layerOf(element: Element): State {
  if (matches(element, ":modal")) return { layer: "modal" };
  return attribute(element, "popover") !== null && matches(element, ":popover-open") ? { layer: "popover" } : {};
}

/** The state that changes with no mutation, or nothing for an element that has none. */
export function liveState(element: Element, refer: Refer): State | undefined {
  if (isField(element)) return fieldState(element);
  if (element instanceof HTMLOptionElement) return { isOn: element.selected };
  if (element instanceof HTMLImageElement) return { url: element.currentSrc === attribute(element, "src") ? undefined : whole(element.currentSrc) };
  if (element instanceof HTMLLinkElement) return { url: whole(element.href), isOff: !element.sheet || element.sheet.disabled };
  if (element instanceof HTMLStyleElement) {
    const { sheet } = element;
    return { isOff: sheet?.disabled, sheets: sheet && isScripted(element, sheet) ? [refer(sheet)] : undefined };
  }
  return element instanceof HTMLDialogElement || attribute(element, "popover") !== null ? layerOf(element) : undefined;
}

function attributesOf(element: Element, isSecret: boolean): string[] {
  const attributes: string[] = [];
  for (const name of Element.prototype.getAttributeNames.call(element)) {
    // A frame's content is recorded in the frame.
    const isLeftOut = name === "srcdoc" || (isSecret && name === "value");
    attributes.push(name, isLeftOut ? "" : whole(attribute(element, name) ?? ""));
  }
  return attributes;
}

export function elementRecord(id: number, element: Element, given: State | undefined, refer: Refer): NodeRecord {
  const shadow = shadowOf(element);
  let state = given;
  if (shadow) state = { ...state, shadow: refer(shadow) };
  if (!(element instanceof HTMLElement) && element.namespaceURI !== HTML) state = { ...state, space: element.namespaceURI ?? "" };
  const isSecret = state?.isSecret === true;
  const record: NodeRecord = [id, tagOf(element), attributesOf(element, isSecret), isSecret || state?.sheets ? [] : childrenIn(element, refer)];
  if (state) record.push(state);
  return record;
}

export function rootState(root: Document | ShadowRoot, refer: Refer): State {
  return { sheets: root.adoptedStyleSheets.map(refer) };
}

export function rootRecord(id: number, root: Document | ShadowRoot, state: State, refer: Refer): NodeRecord {
  return [id, root instanceof Document ? "#document" : "#shadow", [], childrenIn(root, refer), state];
}

/** Each rule is a node, so that adding one does not send the rest again. */
export function styleRecord(id: number, style: CSSStyleSheet | CSSRule, refer: Refer): NodeRecord {
  if (style instanceof CSSRule) return [id, "#rule", [], [whole(style.cssText)]];
  return [id, "#sheet", [], Array.from(rulesOf(style) ?? [], refer)];
}
