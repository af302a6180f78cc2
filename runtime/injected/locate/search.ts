// CSS and XPath searches below a set of scopes. CSS sees through open shadow roots.
import { watch } from "../activity";
import { childrenOf, closest, firstChildOf, isShadowBoundary, matches, nextSiblingOf, parentNodeOf, parentOf, select, shadowOf } from "../dom";
import { Refusal } from "../outcome";
import { remembered } from "../still";
import { quote } from "./source";

export type Scope = Element | Document;

// No selector finds shadow hosts, but the commonest elements can never be one.
const possibleHosts = ":not(td, tr, a, li, button, input, option, img, path, svg, label, b, i, br, th)";

export const hasShadowBoundary = remembered((scope: Scope): boolean => {
  const mayCross = (one: Element): boolean => (scope instanceof Element ? isShadowBoundary(one) : shadowOf(one) !== null);
  return (scope instanceof Element && isShadowBoundary(scope)) || Array.prototype.some.call(select(scope, possibleHosts), mayCross);
});

/** Every element below `scope` in rendered order, those that no slot shows included. */
function composedDescendants(scope: Scope, found = new Set<Element>()): Set<Element> {
  const children = childrenOf(scope);
  const shadow = scope instanceof Element ? shadowOf(scope) : null;
  if (shadow) {
    watch(shadow);
    for (let child = firstChildOf(scope); child; child = nextSiblingOf(child)) children.push(child);
  }
  for (const child of children) {
    if (child instanceof Element && !found.has(child)) composedDescendants(child, found.add(child));
  }
  return found;
}

/** Splits at the top-level occurrences of `separator`, keeping them as items. */
function splitSelector(selector: string, separator: RegExp): string[] {
  const pieces = [""];
  let depth = 0;
  for (const token of selector.match(/\\[\da-f]{1,6}\s?|\\.|"(?:\\.|[^"])*"|'(?:\\.|[^'])*'|\s*[>+~,]\s*|\s+|./gis) ?? []) {
    if (token === "(" || token === "[") depth++;
    if (token === ")" || token === "]") depth--;
    if (depth === 0 && separator.test(token)) pieces.push(token.trim() || " ", "");
    else pieces.push(`${pieces.pop() ?? ""}${token}`);
  }
  return pieces;
}

function parentOrHost(element: Element): Element | null {
  const parent = parentNodeOf(element);
  return parent instanceof ShadowRoot ? parent.host : parent instanceof Element ? parent : null;
}

/** Like `matches`, but the combinators in `chain` step out of shadow roots. */
function matchesChain(element: Element | null, chain: string[], at: number, scope: Scope): boolean {
  const compound = chain[at];
  if (!element || compound === undefined) return false;
  if (!(compound === ":scope" ? element === scope : matches(element, compound))) return false;
  const combinator = chain[at - 1];
  if (combinator === undefined) return true;
  const step = combinator === " " || combinator === ">" ? parentOrHost : (one: Element) => one.previousElementSibling;
  for (let other = step(element); other; other = step(other)) {
    if (matchesChain(other, chain, at - 2, scope)) return true;
    if (combinator === ">" || combinator === "+") break;
  }
  return false;
}

export const chainsOf = remembered((selector: string) =>
  splitSelector(selector.trim(), /^\s*,\s*$/)
    .filter((piece) => piece !== ",")
    .map((piece) => splitSelector(piece, /^\s*[>+~\s]\s*$/)),
);

/** Several times as fast as a list's iterator. */
function arrayOf(list: NodeListOf<Element>): Element[] {
  const elements: Element[] = [];
  for (let at = 0, { length } = list; at < length; at++) elements.push(list.item(at));
  return elements;
}

function selectBelow(scope: Scope, selector: string): Element[] {
  const native = select(scope, selector);
  if (!hasShadowBoundary(scope)) return arrayOf(native);
  const chains = chainsOf(selector);
  return [...composedDescendants(scope)].filter((element) =>
    chains.some((chain) => matchesChain(element, chain, chain.length - 1, scope)),
  );
}

/** Those of `scopes` that are not inside another. */
export function outermost(scopes: Scope[]): Scope[] {
  if (scopes.length === 1) return scopes;
  const all = new Set(scopes);
  return scopes.filter((scope) => !(scope instanceof Element && closest(parentOf(scope), (one) => all.has(one))));
}

function distinct(scopes: Scope[], search: (scope: Scope) => Element[]): Element[] {
  const [only] = scopes;
  return only && scopes.length === 1 ? search(only) : [...new Set(scopes.flatMap(search))];
}

function orRefuse(what: string, source: string, search: () => Element[]): Element[] {
  try {
    return search();
  } catch (error) {
    if (!(error instanceof DOMException || error instanceof TypeError)) throw error;
    throw new Refusal("usage", `${quote(source)} is not ${what}`);
  }
}

export function byCss(scopes: Scope[], selector: string): Element[] {
  const anchored = /^\s*>/.test(selector) ? `:scope ${selector}` : selector;
  const roots = anchored.includes(":scope") ? scopes : outermost(scopes);
  return orRefuse("a valid CSS selector", selector, () => distinct(roots, (scope) => selectBelow(scope, anchored)));
}

export function byXpath(scopes: Scope[], path: string): Element[] {
  const search = (scope: Scope): Element[] => {
    const relative = scope instanceof Element ? path.replace(/^([\s(]*)\//, "$1./") : path;
    const result = document.evaluate(relative, scope, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
    const nodes = Array.from({ length: result.snapshotLength }, (_, index) => result.snapshotItem(index));
    const owners = nodes.map((node) => (node instanceof Attr ? node.ownerElement : node instanceof Text ? node.parentElement : node));
    return [...new Set(owners)].filter((node) => node instanceof Element);
  };
  return orRefuse("an XPath that selects elements", path, () => distinct(scopes, search));
}
