// What `playwright(L)` finds: Playwright goes by the markup, and counts what is hidden.
import { labelElementsOf, referencedBy } from "../aria/labels";
import { nameOf } from "../aria/names";
import { roleOf, selectorForRole } from "../aria/roles";
import { checkedState, isAriaHidden, isDisabled, levelOf, selectedState } from "../aria/states";
import { attribute, boxOf, firstChildOf, hasArea, isFrame, isRendered, isVisible, matches, nextSiblingOf, shadowOf, tagOf } from "../dom";
import type { Locator, Wanted } from "./locator";
import { compile } from "./match";
import { EntersFrame, Refusal } from "../outcome";
import { byCss, byXpath, chainsOf, type Scope } from "./search";
import { remembered } from "../still";

function ownChildren(node: Node): Node[] {
  const children: Node[] = [];
  for (let child = firstChildOf(node); child; child = nextSiblingOf(child)) children.push(child);
  const shadow = node instanceof Element ? shadowOf(node) : null;
  return shadow ? [...children, shadow] : children;
}

function isTextless(node: Node): boolean {
  return node instanceof Element && matches(node, "script, noscript, style, head, head *");
}

const markupText = remembered((node: Node): string => {
  if (node instanceof Text) return node.data.replace(/[\u200b\u00ad]/g, "");
  if (node instanceof HTMLInputElement && /^(submit|button|reset)$/.test(node.type)) return node.value;
  return isTextless(node) ? "" : ownChildren(node).map(markupText).join("");
});

function spaced(text: string): string {
  return text.replace(/[\u200b\u00ad]/g, "").replace(/\s+/g, " ").trim();
}

export function textForPlaywright(element: Element): string {
  return spaced(markupText(element));
}

/** Text matches a part in any case. A pattern meets the white space as it is. */
function testFor(wanted: Wanted, tidy = spaced): (text: string) => boolean {
  if (typeof wanted !== "string") {
    const pattern = compile(wanted.translated ?? wanted.source, wanted.flags);
    return (text) => pattern.test(text);
  }
  const part = tidy(wanted).toLowerCase();
  return (text) => tidy(text).toLowerCase().includes(part);
}

export function isVisibleToPlaywright(element: Element): boolean {
  return isRendered(element) ? hasArea(boxOf(element)) : isVisible(element);
}

function isExposed(element: Element): boolean {
  const list = tagOf(element) === "option" ? element.closest("select") : null;
  const isLaidOut = list ? isRendered(list) && getComputedStyle(element).display !== "none" : isRendered(element) || isVisible(element);
  return isLaidOut && !isAriaHidden(element);
}

/** `null` where Playwright takes it for neither in that state nor out of it. */
function declaredState(element: Element, state: string): boolean | null {
  const flag = attribute(element, `aria-${state}`);
  if (state === "enabled" || state === "disabled") return isDisabled(element) === (state === "disabled");
  if (state === "selected") return selectedState(element) === true;
  if (state === "checked") return checkedState(element) === "mixed" ? null : checkedState(element) === true;
  if (state === "pressed") return flag === "mixed" ? null : flag === "true";
  if (state === "expanded") return element instanceof HTMLDetailsElement ? element.open : flag === null ? null : flag === "true";
  if (state.startsWith("level ")) return matches(element, "h1, h2, h3, h4, h5, h6, [aria-level]") && state === `level ${String(levelOf(element))}`;
  throw new Refusal("usage", `Playwright has nothing like \`being ${state}\``);
}

function labelTexts(element: Element): string[] {
  const named = referencedBy(element, "aria-labelledby");
  const stated = attribute(element, "aria-label") ?? "";
  if (named.length === 0 && stated.trim() !== "") return [stated];
  return (named.length > 0 ? named : labelElementsOf(element)).map(markupText);
}

function elementsOf(scopes: Scope[]): Element[] {
  return scopes.filter((scope) => scope instanceof Element);
}

/** In plain CSS, the start of `main b` may match around the scope. */
function whollyInside(selector: string): string {
  return chainsOf(selector).map((chain) => (chain.length > 1 && !chain[0]?.includes(":scope") ? ":scope " : "") + chain.join("")).join(", ");
}

/** With the endings `:visible` and `:text-is("…")`, and a `:scope` that stands for the scope itself. */
function bySelector(scopes: Scope[], selector: string): Element[] {
  const [, start, text] = /^([^,]*):(?:visible|text-is\("([^"\\]*)"\))$/.exec(selector) ?? [];
  if (start === undefined) return selector === ":scope" ? elementsOf(scopes) : byCss(scopes, scopes[0] instanceof Element ? whollyInside(selector) : selector);
  const hasText = (element: Element): boolean =>
    !isTextless(element) && (element instanceof HTMLInputElement ? [element] : ownChildren(element).filter((one) => one instanceof Text)).some((one) => spaced(markupText(one)) === text);
  return bySelector(scopes, /(^|[\s>+~])$/.test(start) ? `${start}*` : start).filter(text === undefined ? isVisibleToPlaywright : hasText);
}

function byMarkupText(scopes: Scope[], wanted: Wanted): Element[] {
  const test = testFor(wanted);
  const has = (node: Node): boolean => (node instanceof Element || node instanceof ShadowRoot) && test(markupText(node));
  const candidates = new Set(scopes.flatMap((scope) => [...elementsOf([scope]), ...byCss([scope], "*")]));
  return [...candidates].filter((one) => has(one) && !isTextless(one) && !ownChildren(one).some(has));
}

function byAttributeText(scopes: Scope[], name: string, test: (text: string) => boolean): Element[] {
  return byCss(scopes, `[${name}]`).filter((one) => test(attribute(one, name) ?? ""));
}

export function findAsPlaywright(locator: Locator, scopes: Scope[], findBound: (bound: Locator) => Element[]): Element[] {
  const find = (part: Locator, within = scopes): Element[] => findAsPlaywright(part, within, findBound);
  switch (locator.kind) {
    case "playwright":
      return find(locator.parts[0]);
    case "element":
      return findBound(locator);
    case "css":
      return bySelector(scopes, locator.text);
    case "xpath":
      return byXpath(scopes, locator.text);
    case "text":
      return byMarkupText(scopes, locator.text);
    case "label": {
      const test = testFor(locator.text);
      return byCss(scopes, "*").filter((one) => labelTexts(one).some(test));
    }
    case "placeholder":
    case "alt":
    case "title":
      return byAttributeText(scopes, locator.kind, testFor(locator.text, String));
    case "testid":
      return byAttributeText(scopes, "data-testid", typeof locator.text === "string" ? (id) => id === locator.text : testFor(locator.text));
    case "role": {
      const test = locator.text === undefined ? undefined : testFor(locator.text);
      return byCss(scopes, selectorForRole(locator.name)).filter(
        (one) => roleOf(one) === locator.name && isExposed(one) && (!test || test(spaced(nameOf(one)))),
      );
    }
    case "containing":
    case "not containing": {
      const test = testFor(locator.text);
      return find(locator.parts[0]).filter((one) => test(markupText(one)) === (locator.kind === "containing"));
    }
    case "being":
    case "not being":
      return find(locator.parts[0]).filter((one) => declaredState(one, locator.name) === (locator.kind === "being"));
    case "having":
    case "not having":
      return find(locator.parts[0]).filter((one) => find(locator.parts[1], [one]).length > 0 === (locator.kind === "having"));
    case "nth":
      return scopes.flatMap((scope) => find(locator.parts[0], [scope]).at(locator.index > 0 ? locator.index - 1 : -1) ?? []);
    case "inside": {
      const within = find(locator.parts[1]);
      if (within.some(isFrame)) throw new EntersFrame();
      return find(locator.parts[0], within);
    }
    default:
      throw new Refusal("usage", `Playwright has nothing like \`${locator.kind === "either" ? "|" : locator.kind}\``);
  }
}

/** Why Playwright would not take this step, where hag would find a way. */
export function whyUnsuited(verb: string, element: Element, control: Element): string | null {
  if (verb === "select" && !(control instanceof HTMLSelectElement)) return "is not a <select>";
  if (verb === "fill" && control instanceof HTMLSelectElement) return "is a <select>";
  if (verb === "upload" && !matches(control, "input[type=file]")) return "is not a file input";
  const mustClick = /^(un)?check$/.test(verb) && matches(control, ":checked") !== (verb === "check");
  return (mustClick || verb === "select") && !isVisibleToPlaywright(element) ? "is on the page, but not visible" : null;
}
