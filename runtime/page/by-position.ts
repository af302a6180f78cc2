// A locator that picks an element by its position among those with its tag.
import { tagOf } from "./dom";
import { visibleMatches } from "./locate";
import type { Locator } from "./locator";

export function ownLocator(element: Element): Locator {
  const tag: Locator = { kind: "css", text: CSS.escape(tagOf(element)) };
  return { kind: "nth", index: visibleMatches(tag).indexOf(element) + 1, parts: [tag] };
}
