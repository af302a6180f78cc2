// A screenshot that is not as its baseline: the two side by side, and where they differ.
import { h, picture } from "./dom";
import type { Comparison } from "./model";

export function comparisonView({ baseline, expected, actual, difference }: Comparison): HTMLElement {
  const pictures = h("div.gallery", {}, picture(expected, "Expected"), picture(actual, "Actual"), picture(difference, "Difference"));
  return h("section.card.comparison", { "aria-label": baseline }, h("h3", {}, baseline), pictures);
}
