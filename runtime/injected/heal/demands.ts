// What a locator asks for that its fingerprint does not know of, such as a value that the script has just computed.
import { attribute, closest } from "../dom";
import type { Locator } from "../locate/locator";
import type { Fingerprint } from "./fingerprint";
import { withoutCounts } from "./steady";
import { piecesOf, Surroundings } from "./surroundings";
import { traitsOf } from "./traits";
import { fold, mentions } from "./words";

interface Demand {
  text: string;
  /** The element's own name, a text around it, or part of a selector or a pattern. */
  of: "name" | "scope" | "selector";
}

function demandsOf(locator: Locator, of: Demand["of"] = "name"): Demand[] {
  if (locator.kind === "inside") return [...demandsOf(locator.parts[0], of), ...demandsOf(locator.parts[1], "scope")];
  // There a text is only a part of a name.
  if (locator.kind === "playwright") return demandsOf(locator.parts[0], "selector");
  // A fallback is another way to say the same.
  const inner = "parts" in locator && locator.parts ? demandsOf(locator.parts[0], of) : [];
  const text = "text" in locator ? locator.text : undefined;
  if (text === undefined) return inner;
  if (typeof text !== "string") return [...inner, { text: text.source, of: "selector" }];
  return [
    ...inner,
    { text, of: /^(?:css|xpath|testid)$/.test(locator.kind) ? "selector" : locator.kind === "containing" ? "scope" : of },
  ];
}

/** The names that the locator gives its element. */
export function namesIn(locator: Locator): string[] {
  return demandsOf(locator).flatMap(({ text, of }) => (of === "name" ? text : []));
}

function isAround(element: Element, text: string): boolean {
  const pieces = piecesOf([...new Surroundings([element], { isGlance: true }).levelsOf(element)]);
  const isSaid = (one: Element): boolean => ["aria-label", "title"].some((name) => mentions(attribute(one, name) ?? "", text));
  return (
    mentions([...traitsOf(element).names, ...pieces.map((piece) => piece.text)].join(" "), text) ||
    closest(element, isSaid) !== null
  );
}

/** A text of the locator that is new to the fingerprint, and that `element` does not show. It would be another item's control. */
export function unmetDemand(
  element: Element,
  locator: Locator,
  fingerprint: Fingerprint,
  variables: string[],
): string | undefined {
  const { names = [], formerly = [], row = [], section = [], details = [], topic = "" } = fingerprint;
  const own = [...names, ...formerly];
  const known = [...own, ...row, ...section, ...details, topic];
  const isKnownName = (text: string): boolean =>
    own.some((name) => fold(name) === fold(text) || fold(name) === fold(withoutCounts(text)));
  for (const { text, of } of demandsOf(locator)) {
    if (of === "name" && !isKnownName(text) && !traitsOf(element).names.some((name) => fold(name) === fold(text))) return text;
    const parts =
      of === "selector"
        ? variables.filter((variable) => variable !== "" && mentions(text, variable))
        : of === "scope"
          ? [text]
          : [];
    const unmet = parts.find((part) => !known.some((one) => mentions(one, part)) && !isAround(element, part));
    if (unmet !== undefined) return unmet;
  }
  return undefined;
}
