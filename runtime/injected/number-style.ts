// What a page shows of the way in which it writes numbers.

// "12,50", "1.299,5" and "1.299.000", and the same with the marks the other way round.
const WITH_COMMA = /(?<![\d.,])(?:\d+,\d\d|\d{1,3}(?:\.\d{3})+,\d+|\d{1,3}(?:\.\d{3}){2})(?![.,]?\d)/g;
const WITH_POINT = /(?<![\d.,])(?:\d+\.\d\d|\d{1,3}(?:,\d{3})+\.\d+|\d{1,3}(?:,\d{3}){2})(?![.,]?\d)/g;

export function numberStyle(): { language: string; hasDecimalCommas: boolean } {
  const root = document.documentElement;
  const text = root.innerText;
  const count = (form: RegExp): number => text.match(form)?.length ?? 0;
  return { language: root.lang, hasDecimalCommas: count(WITH_COMMA) > count(WITH_POINT) };
}
