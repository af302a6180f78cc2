// Text that style sheets add with ::before and ::after. Asking for those styles is the slowest part of a snapshot.
import { matches } from "../dom";
import { hasShadowBoundary } from "../locate/search";

const PSEUDO = /::?(?:before|after)\b/;
const AT_COMPOUND_START = /(^|[\s>+~,])(?=::?(?:before|after)\b)/g;

function selectorsIn(rules: CSSRuleList, isNested: boolean): string[] {
  return Array.from(rules).flatMap((rule) => {
    if (rule instanceof CSSImportRule) return rule.styleSheet ? selectorsIn(rule.styleSheet.cssRules, isNested) : [];
    const isPlainGroup = rule instanceof CSSConditionRule || rule.constructor.name === "CSSLayerBlockRule";
    const { cssRules } = rule as { cssRules?: CSSRuleList };
    const inner = cssRules?.length ? selectorsIn(cssRules, isNested || !isPlainGroup) : [];
    if (!(rule instanceof CSSStyleRule) || !PSEUDO.test(rule.selectorText)) return inner;
    // A nested or scoped selector means nothing on its own.
    if (isNested || cssRules?.length) return ["*"];
    if (["", "none", '""', '" "'].includes(rule.style.content)) return [];
    return [rule.selectorText.replace(AT_COMPOUND_START, "$1*").replace(new RegExp(PSEUDO, "g"), "")];
  });
}

/** A test that every element with generated text passes, and few others. */
export function mayGenerate(): (element: Element) => boolean {
  try {
    const sheets = [...Array.from(document.styleSheets), ...document.adoptedStyleSheets];
    const selector = sheets.flatMap((sheet) => selectorsIn(sheet.cssRules, false)).join(",");
    if (hasShadowBoundary(document)) return () => true;
    if (!selector) return () => false;
    matches(document.documentElement, selector);
    return (element) => matches(element, selector);
  } catch {
    // A sheet from another origin cannot be read, and a selector may be of no use without its pseudo-element.
    return () => true;
  }
}

/** Only words count: the rest is icon fonts and decoration. */
export function generatedText(element: Element, pseudo: string): string {
  const style = getComputedStyle(element, pseudo);
  const text = /^"((?:[^"\\]|\\.)*)"/.exec(style.content)?.[1]?.replace(/\\(["\\])/g, "$1") ?? "";
  return /[\p{L}\p{N}]/u.test(text) && !text.includes("\\") && style.display !== "none" && style.visibility === "visible" ? text : "";
}
