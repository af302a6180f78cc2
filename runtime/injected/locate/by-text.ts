// The locators that go by rendered text.
import { childrenOf, isVisible, renderedText, tagOf, textContentOf } from "../dom";
import type { Wanted } from "./locator";
import { bestFits, Fit, matcherFor, sieveFor, withoutIcons } from "./match";
import { hasShadowBoundary, outermost, type Scope } from "./search";

const textless = new Set(["head", "script", "style", "noscript", "template", "textarea"]);
const buttonInputs = "input:is([type=button i], [type=submit i], [type=reset i])";

function shownText(element: Element): string {
  return element instanceof HTMLInputElement && element.matches(buttonInputs) ? element.value : renderedText(element);
}

/** All the text below a node, shown or not. It needs no layout. */
function rawTextReader(scope: Scope): (node: Node) => string {
  if (!hasShadowBoundary(scope)) return (node) => textContentOf(node) ?? "";
  const known = new Map<Node, string>();
  const read = (node: Node): string => {
    if (!(node instanceof Element)) return node instanceof Text ? node.data : "";
    const text = known.get(node) ?? childrenOf(node).map(read).join("");
    known.set(node, text);
    return text;
  };
  return read;
}

/** A pattern that minds case also fits the letters as the markup has them, where a style sheet draws others. */
function markupCaseMatcher(wanted: Wanted, whole: boolean): (element: Element, shown: string) => Fit {
  if (typeof wanted === "string" || wanted.flags.includes("i")) return () => Fit.none;
  const [inAnyCase, exactly] = [matcherFor({ ...wanted, flags: `${wanted.flags}i` }, whole), matcherFor(wanted, whole)];
  return (element, shown) => (inAnyCase(shown) !== Fit.none && exactly(textContentOf(element) ?? "") !== Fit.none ? Fit.ignoringCase : Fit.none);
}

/** The innermost elements with that text. `inputs` finds those in scope that show their value. */
export function byText(scopes: Scope[], wanted: Wanted, inputs: (selector: string) => Element[]): Element[] {
  const matcher = matcherFor(wanted, true);
  const inMarkup = markupCaseMatcher(wanted, true);
  const mayHave = sieveFor(wanted);
  const fits = new Map<Element, Fit>();
  const record = (element: Element): boolean => {
    const text = shownText(element);
    const exact = Math.max(matcher(text), inMarkup(element, text)) as Fit;
    const fit = exact === Fit.none && wanted !== "" && /\p{Co}/u.test(text) && matcher(withoutIcons(text)) !== Fit.none ? Fit.ignoringCase : exact;
    if (fit !== Fit.none) fits.set(element, fit);
    return fit !== Fit.none;
  };

  for (const scope of outermost(scopes)) {
    const rawText = rawTextReader(scope);
    // A hidden match inside an element does not stand for the element's own, visible text.
    const visit = (element: Element): "none" | "hidden" | "visible" => {
      if (textless.has(tagOf(element)) || !mayHave(rawText(element))) return "none";
      const below = childrenOf(element).map((child) => (child instanceof Element ? visit(child) : "none"));
      if (below.includes("visible")) return "visible";
      const otherwise = below.includes("hidden") ? "hidden" : "none";
      if (element instanceof HTMLSlotElement || (otherwise === "hidden" && !isVisible(element))) return otherwise;
      if (!record(element)) return otherwise;
      return isVisible(element) ? "visible" : "hidden";
    };
    for (const top of scope instanceof Element ? [scope] : scope.children) visit(top);
  }

  const found = fits.size;
  inputs(buttonInputs).forEach(record);
  const elements = [...fits.keys()];
  if (found > 0 && fits.size > found) {
    elements.sort((a, b) => (a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1));
  }
  return bestFits(elements, (element) => fits.get(element) ?? Fit.none);
}

function partFinder(wanted: Wanted): (element: Element) => Fit {
  const matcher = matcherFor(wanted, false);
  const inMarkup = markupCaseMatcher(wanted, false);
  const mayHave = sieveFor(wanted);
  return (element) => {
    if (!(element instanceof HTMLInputElement) && !mayHave(rawTextReader(element)(element))) return Fit.none;
    const text = shownText(element);
    return Math.max(matcher(text), inMarkup(element, text)) as Fit;
  };
}

export function containing(candidates: Element[], wanted: Wanted): Element[] {
  return bestFits(candidates, partFinder(wanted));
}

/** A text in another letter case counts too, whatever the other candidates have. */
export function notContaining(candidates: Element[], wanted: Wanted): Element[] {
  const fitOf = partFinder(wanted);
  return candidates.filter((one) => fitOf(one) === Fit.none);
}
