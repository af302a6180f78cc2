// What a figure's look says and its characters do not: raised cents, a footnote's mark, a minus from a style sheet.
import { childrenOf, isLeaf, matches } from "../dom";

interface Run {
  text: string;
  style: CSSStyleDeclaration;
}

function runsIn(element: Element, runs: Run[] = []): Run[] {
  const style = getComputedStyle(element);
  if (style.display === "none") return runs;
  for (const child of childrenOf(element)) {
    if (child instanceof Element) runsIn(child, runs);
    else if (child instanceof Text && child.data !== "" && style.visibility === "visible") runs.push({ text: child.data, style });
  }
  return runs;
}

function lookOf({ style }: Run): string {
  return style.fontSize + (/^(super|sub)$/.test(style.verticalAlign) ? style.verticalAlign : "");
}

/** `$19<sup>99</sup>` is "$19 99", and not 1999. */
function withPartsApart(element: Element, text: string): string {
  // By how many digits come before it.
  const gaps = new Set<number>();
  let digits = 0;
  let last: Run | undefined;
  for (const run of runsIn(element)) {
    const differs = last && lookOf(last) !== lookOf(run);
    if (differs && /^\d/.test(run.text) && /\d$/.test(last?.text ?? "")) gaps.add(digits);
    digits += run.text.replace(/\D/g, "").length;
    last = run;
  }
  if (gaps.size === 0 || digits !== text.replace(/\D/g, "").length) return text;
  let seen = 0;
  return text.replace(/\d/g, (digit, at: number) => (gaps.has(++seen) && /\d/.test(text.charAt(at + 1)) ? `${digit} ` : digit));
}

function drawnSign(element: Element, side: "::before" | "::after", signs: string): string {
  const style = getComputedStyle(element, side);
  const { content } = style;
  return content.length === 3 && signs.includes(content.charAt(1)) && style.display !== "none" ? content.charAt(1) : "";
}

/** For an amount by itself. Before anything else, and in a list, a dash is a bullet. */
function withSigns(element: Element, text: string): string {
  const hasItsDigits = (child: Element): boolean => child.textContent.replace(/\D/g, "") === text.replace(/\D/g, "");
  const holder = isLeaf(element) ? undefined : Array.from(element.children).find(hasItsDigits);
  const inner = holder ? withSigns(holder, text) : text;
  return matches(element, "li") ? inner : drawnSign(element, "::before", "-−–(") + inner + drawnSign(element, "::after", "-−)");
}

/** `text` is the element's own. */
export function asDrawn(element: Element, text: string): string {
  const apart = element.childElementCount > 0 && /\d\d/.test(text) ? withPartsApart(element, text) : text;
  return /^\D{0,4}\d[\d.,' ]*\D{0,4}$/.test(apart) ? withSigns(element, apart) : apart;
}
