// Hints for a locator that matches nothing, or too much.
import { labelsOf, nameOf } from "../aria/names";
import { whileStill } from "../still";
import { roleOf } from "../aria/roles";
import { isInteractive } from "../aria/states";
import { attribute, childrenOf, isFrame, isVisible, renderedText } from "../dom";
import { ownLocator } from "./generate";
import { attributeFor, labelled, locate } from "./locate";
import { isFilter, type Locator } from "./locator";
import { Obstacle } from "../outcome";
import { byCss } from "./search";
import { conditionOf, shorten, toSource } from "./source";

const mostListed = 5;
const mostCompared = 5000;

export function listRivals(rivals: Element[], place: string): string[] {
  const hints = rivals.slice(0, mostListed).map((rival) => `try: ${toSource(ownLocator(rival))}${place}`);
  return rivals.length > mostListed ? [...hints, `and ${String(rivals.length - mostListed)} more`] : hints;
}

function pairsOf(text: string): Set<string> {
  const padded = ` ${text.toLowerCase()} `;
  return new Set(Array.from({ length: padded.length - 1 }, (_, at) => padded.slice(at, at + 2)));
}

/** From 0 to 1: the share of letter pairs that two texts have in common. */
function likeness(a: Set<string>, b: Set<string>): number {
  return (2 * [...a].filter((pair) => b.has(pair)).length) / (a.size + b.size);
}

type Named = Exclude<Locator, { parts: unknown } | { kind: "css" | "xpath" | "column" | "element" }>;

/** The locators of the same sort as `locator` that `element` answers to. */
function alternatives(locator: Named, element: Element): Named[] {
  const { kind } = locator;
  const role = roleOf(element);
  if (kind === "role") {
    return role !== null && (role === locator.name || isInteractive(element)) ? [{ kind, name: role, text: nameOf(element) }] : [];
  }
  if (kind === "text") {
    return childrenOf(element).some((child) => child instanceof Text && child.data.trim()) ? [{ kind, text: renderedText(element) }] : [];
  }
  if (kind !== "label") return [{ kind, text: attribute(element, attributeFor[kind]) ?? "" }];
  const placeholder: Named = { kind: "placeholder", text: attribute(element, "placeholder") ?? "" };
  return [...labelsOf(element).map((text): Named => ({ kind, text })), placeholder];
}

function nearest(locator: Named, place: string): string[] {
  if (typeof locator.text !== "string") return [];
  const wanted = pairsOf(locator.text);
  const { kind } = locator;
  const selector = kind === "label" ? labelled : kind === "role" || kind === "text" ? "body *" : `[${attributeFor[kind]}]`;
  let best: Named | undefined;
  let bestScore = 0.3;
  for (const element of byCss([document], selector).slice(0, mostCompared).filter(isVisible)) {
    for (const other of alternatives(locator, element)) {
      if (typeof other.text !== "string" || other.text === "" || shorten(other.text) !== other.text) continue;
      const sameRole = other.kind !== "role" || (locator.kind === "role" && other.name === locator.name);
      const score = likeness(wanted, pairsOf(other.text)) - (sameRole ? 0 : 0.15);
      if (score > bestScore) [best, bestScore] = [other, score];
    }
  }
  return best ? [`the nearest on the page is ${toSource(best)}${place}`] : [];
}

function matchCount(locator: Locator): string {
  const count = locate(locator).filter(isVisible).length;
  return `${toSource(locator)} has ${String(count)} visible ${count === 1 ? "match" : "matches"}`;
}

/** Says which part of the locator is at fault. */
function explainPart(locator: Locator, place: string): string[] {
  const isMissing = (part: Locator): boolean => locate(part).length === 0;
  const blame = (part: Locator): string[] => [`nothing matches ${toSource(part)}`, ...explainPart(part, place)];
  if (isFilter(locator)) {
    const [among] = locator.parts;
    return isMissing(among) ? blame(among) : [`${matchCount(among)}, ${`none ${conditionOf(locator)}`.replace(/^none not/, "all")}`];
  }
  switch (locator.kind) {
    case "css":
    case "xpath":
    case "column":
    case "playwright":
      return [];
    case "element":
      return ["its element has left the page, and none is clearly the same"];
    case "either":
      return locator.parts.flatMap((part) => explainPart(part, place));
    case "inside": {
      const [inner, scope] = locator.parts;
      if (inner.kind === "column" && !isMissing(scope)) {
        return [`a row of headings has no cell in a column; the other rows are: role row having ${toSource(inner)}`];
      }
      return isMissing(scope) ? blame(scope) : isMissing(inner) ? explainPart(inner, place) : [`${matchCount(inner)} elsewhere`];
    }
    case "nth":
      return isMissing(locator.parts[0]) ? blame(locator.parts[0]) : [matchCount(locator.parts[0])];
    default:
      return nearest(locator, place);
  }
}

export function explainAbsence(locator: Locator, place: string): string[] {
  let hints: string[] = [];
  try {
    hints = whileStill(() => explainPart(locator, place));
  } catch (error) {
    // Taken out of its scope, a column may be missing or one of several.
    if (!(error instanceof Obstacle)) throw error;
  }
  const frame = place === "" && locator.kind !== "element" && byCss([document], "iframe, frame").filter(isFrame).find(isVisible);
  return frame ? [...hints, `frames are searched only when named, as in: … in ${toSource(ownLocator(frame))}`] : hints;
}
