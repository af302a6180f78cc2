// Knows a recorded element again: whether a match is it, and where it has gone. docs/reference/healing.md has the rules.
import { withCache } from "../aria/names";
import { contains, isVisible, matches } from "../dom";
import { locate } from "../locate/locate";
import { byCss } from "../locate/search";
import { type Fingerprint, neighboursOf, placeOf } from "./fingerprint";
import { type Likeness, likenessOf } from "./likeness";
import { isLasting } from "./steady";
import { piecesOf, shows, Surroundings } from "./surroundings";
import { topicOf } from "./topics";
import { CONTROL, isSameName, kindOf, peersOf, signatureOf, subjectOf, type Traits, traitsOf, twinsOf } from "./traits";
import { fold, isLookAlike } from "./words";

export { type Fingerprint, fingerprintOf } from "./fingerprint";

/** How far the best candidate must be ahead of the next. Place and neighbours together just reach it. */
const CLEAR_LEAD = 0.7;
const MOST_CANDIDATES = 3;
const MOST_AT_HOME = 200;

export interface Candidate {
  element: Element;
  /** Why it was not taken, in words that follow "but". */
  objection: string;
}

/** The same control, or else null and the nearest misses, best first. */
export interface Finding {
  element: Element | null;
  candidates: Candidate[];
}

interface Judged extends Likeness {
  element: Element;
  traits: Traits;
}

function judge(fingerprint: Fingerprint, element: Element): Judged {
  const traits = traitsOf(element);
  const likeness = likenessOf(fingerprint, traits);
  return { element, traits, ...likeness, objection: likeness.objection ?? otherTopic(fingerprint, element, likeness.hasMark) };
}

/** Titles get reworded, so a new one counts against a control only if it is a look-alike, or nothing else has changed. */
function otherTopic({ topic, role, place = "" }: Fingerprint, element: Element, hasMark: boolean): string | undefined {
  if (topic === undefined) return undefined;
  const seen = topicOf(element, kindOf(role) === "button");
  if (seen === "" || fold(seen) === fold(topic)) return undefined;
  return isLookAlike(topic, seen) || (!hasMark && placeOf(element) === place) ? `it belongs to "${seen}"` : undefined;
}

/** Why `candidate` is in another row or section than the recorded one. */
function misplacement(
  fingerprint: Fingerprint,
  { element, hasName, hasMark }: Judged,
  surroundings: Surroundings,
  hasTwins: boolean,
): string | undefined {
  const { row = [], section = [], details = [], elsewhere = [] } = fingerprint;
  if (row.length + section.length === 0) return undefined;
  if (elsewhere.includes(placeOf(element))) return "it is the twin in another section";
  const near = surroundings.rowOf(element);
  const isRow = near.at(-1)?.isRow ?? false;
  const missing =
    row.find((key) => !shows(near, fold(key)) && (isRow || !hasTwins || !shows(surroundings.territoryOf(element), fold(key)))) ??
    section.find((key) => !shows(surroundings.levelsOf(element), fold(key)));
  // A mark that told it from its twins still does when a heading is reworded.
  const isPinned = hasName && hasMark && fingerprint.twins && Object.values(fingerprint.marks ?? {}).every(isLasting);
  if (missing !== undefined) {
    const isReworded =
      isPinned && !isRow && !piecesOf([...surroundings.levelsOf(element)]).some(({ text }) => isLookAlike(missing, text));
    return isReworded ? undefined : `it is not with "${missing}"`;
  }
  const isStranger = details.length > 0 && !details.some((detail) => shows(surroundings.levelsOf(element), fold(detail)));
  return isStranger ? `it is not with "${details.join('" or "')}"` : undefined;
}

/** Rules out those of a set of twins that are in the wrong place. */
function placeTwins(fingerprint: Fingerprint, twins: Judged[], root?: Element): void {
  if (twins.every((twin) => twin.objection !== undefined)) return;
  const surroundings = new Surroundings(
    twins.map((twin) => twin.element),
    { root },
  );
  for (const twin of twins) twin.objection ??= misplacement(fingerprint, twin, surroundings, twins.length > 1);
  // A section's title is also above the twins in its subsections, but it is nearest to its own.
  const { row = [] } = fingerprint;
  const isNear = (twin: Judged): boolean => row.every((key) => shows(surroundings.rowOf(twin.element), fold(key)));
  const standing = twins.filter((twin) => twin.objection === undefined);
  const left = standing.length > 1 && standing.some(isNear) ? standing.filter(isNear) : standing;
  for (const twin of left.length < standing.length ? standing.filter((one) => !isNear(one)) : [])
    twin.objection = `it is not with "${row.join('" and "')}"`;
  const [rank, count] = fingerprint.rank ?? [];
  if (rank === undefined) return;
  const marked = left.filter((twin) => twin.hasMark);
  const chosen = marked.length === 1 ? marked[0] : left.length === count ? left[rank - 1] : undefined;
  for (const twin of left) {
    if (twin !== chosen) twin.objection = "it may be a twin that nothing tells apart";
  }
}

/** The controls, and whatever else has the recorded text, marks or classes: a `div` can be a button. */
function candidatesFor({ role, names = [], marks = {}, hints = [] }: Fingerprint): Element[] {
  const selectors = [
    CONTROL,
    ...Object.entries(marks).map(([name, value]) => `[${CSS.escape(name)}="${CSS.escape(value)}"]`),
    ...hints.map((hint) => `.${CSS.escape(hint)},[data-testid="${CSS.escape(hint)}"]`),
    ...names.flatMap((name) => ["aria-label", "title", "alt"].map((attribute) => `[${attribute}="${CSS.escape(name)}"]`)),
  ];
  const wasControl = /^(button|link|tab|menuitem.*|option|treeitem)$/.test(role);
  const byText = kindOf(role) === "button" ? names.slice(0, 2).flatMap((text) => locate({ kind: "text", text })) : [];
  // Plain text that repeats a vanished button's name is no button.
  const looksClickable = (element: Element): boolean =>
    !wasControl ||
    matches(element, CONTROL) ||
    (getComputedStyle(element).cursor === "pointer" && !matches(element, "label,label *"));
  const byRole =
    wasControl || kindOf(role) !== "button"
      ? []
      : [...locate({ kind: "role", name: role }), ...(names.length > 0 ? [] : byCss([document], CSS.escape(role)))];
  const found = [...byCss([document], selectors.join()), ...byText, ...byRole].map((element) =>
    matches(element, CONTROL) ? element : subjectOf(element),
  );
  return [...new Set(found)].filter(looksClickable);
}

function placeScore({ place = "", beside = [] }: Fingerprint, element: Element): number {
  return (placeOf(element) === place ? 0.4 : 0) + (neighboursOf(element).some((name) => beside.includes(name)) ? 0.35 : 0);
}

function search(fingerprint: Fingerprint): Finding {
  const all = candidatesFor(fingerprint);
  const isOffered = (element: Element): boolean => fingerprint.hidden ?? isVisible(element);
  const judged = all.filter(isOffered).map((element) => judge(fingerprint, element));

  const groups = new Map<string, Judged[]>();
  for (const one of judged) {
    const signature = signatureOf(one.traits);
    const group = groups.get(signature) ?? [];
    groups.set(signature, group);
    group.push(one);
  }
  for (const twins of groups.values()) placeTwins(fingerprint, twins);

  // A control with a new name is not the old one while something else bears the old name, shown or not yet.
  const bearsName = (one: Judged): boolean => one.hasName && kindOf(one.traits.role) === kindOf(fingerprint.role);
  const renamed = judged.filter((one) => one.objection === undefined && !one.hasName);
  const isBorne =
    renamed.length > 0 &&
    (judged.some((one) => bearsName(one) && !(fingerprint.twins && one.objection)) ||
      all.some((element) => !isOffered(element) && !fingerprint.twins && bearsName(judge(fingerprint, element))));
  for (const one of renamed) {
    if (isBorne) one.objection = "another control has the old name";
    else if (fingerprint.beside?.some((name) => name !== fingerprint.names?.[0] && isSameName(name, one.traits.names[0] ?? ""))) {
      one.objection = "it was already there, beside the recorded one";
    } else if (one.needsPlace && placeScore(fingerprint, one.element) === 0)
      one.objection = "it has another name and another place";
  }

  const byScore = (a: Judged, b: Judged): number => b.score - a.score;
  const eligible = judged.filter((one) => one.objection === undefined).sort(byScore);
  for (const one of eligible.length > 1 ? eligible.slice(0, 10) : []) one.score += placeScore(fingerprint, one.element);
  const [best, ...rest] = eligible.sort(byScore);
  const isRival = (other: Judged): boolean => best !== undefined && best.score - other.score < CLEAR_LEAD && !doSame(best, other);
  if (best && !rest.some(isRival)) return { element: best.element, candidates: [] };
  const nearest = [...eligible, ...judged.filter((one) => one.objection !== undefined && one.score > 0.5).sort(byScore)];
  const candidates = nearest
    .slice(0, MOST_CANDIDATES)
    .map(({ element, objection }) => ({ element, objection: objection ?? "another fits as well" }));
  return { element: null, candidates };
}

/** A control and its wrapper, or two links of one name to one address. */
function doSame(a: Judged, b: Judged): boolean {
  if (!a.hasName || !b.hasName) return false;
  const [first, second] = [a.element, b.element];
  const isLinkPair =
    first instanceof HTMLAnchorElement && second instanceof HTMLAnchorElement && a.hasMark && first.href === second.href;
  return isLinkPair || contains(first, second) || contains(second, first);
}

/** Stage 2: the one element that is clearly the recorded control. It may be disabled. */
export function findAgain(fingerprint: Fingerprint): Finding {
  return withCache(() => search(fingerprint));
}

/** The smallest ancestor that shows the texts which the fingerprint asks for, and that holds the whole row. */
function homeOf(element: Element, { row = [], section = [], details = [] }: Fingerprint): Element | undefined {
  const alone = new Surroundings([element], { isGlance: true });
  const near = alone.rowOf(element);
  if (!row.every((key) => shows(near, fold(key)))) return undefined;
  let missing = section.map(fold);
  let rowLevels = near.length;
  let hasDetail = details.length === 0;
  for (const level of alone.levelsOf(element)) {
    // A long list is as costly to read as the page.
    if (rowLevels <= 0 && level.ancestor.childElementCount > MOST_AT_HOME) break;
    missing = missing.filter((key) => !shows([level], key));
    hasDetail ||= details.some((detail) => shows([level], fold(detail)));
    if (--rowLevels <= 0 && missing.length === 0 && hasDetail) return level.ancestor;
  }
  return undefined;
}

/** `element` and its twins in `root`, less those in the wrong place. */
function placedTwins(fingerprint: Fingerprint, self: Judged, root?: Element): Element[] {
  const { element, traits } = self;
  const twins = twinsOf(element, traits, peersOf(element, root)).map((twin) =>
    twin === element ? { ...self } : judge(fingerprint, twin),
  );
  placeTwins(fingerprint, twins, root);
  return twins.filter((twin) => twin.objection === undefined).map((twin) => twin.element);
}

/** Whether the element's own corner of the page shows that it is the recorded control. Most steps end here. */
function isPlainlyRecorded(fingerprint: Fingerprint, self: Judged): boolean {
  const { row, section, rank, marks = {}, place } = fingerprint;
  if (row ?? section) {
    const home = homeOf(self.element, fingerprint);
    return home !== undefined && placedTwins(fingerprint, self, home).includes(self.element);
  }
  const hasMarks = Object.entries(marks).every(([mark, value]) => self.traits.marks[mark] === value);
  return !rank && hasMarks && (place === undefined || place === placeOf(self.element));
}

/** The same question put to the whole page, which is read once for all of `fitting`. */
function recordedAmong(fingerprint: Fingerprint, fitting: Judged[]): (Element | null)[] {
  if (!(fingerprint.row ?? fingerprint.section ?? fingerprint.rank)) return [search(fingerprint).element];
  const kinds = new Map(fitting.map((one) => [signatureOf(one.traits), one]));
  return [...kinds.values()].flatMap((one) => placedTwins(fingerprint, one));
}

/** Stage 1: those of the locator's matches that are the recorded control. */
export function agreeing(found: Element[], fingerprint: Fingerprint): Element[] {
  return withCache(() => {
    const [name] = fingerprint.names ?? [];
    const subjects = found.map(subjectOf);
    // A new name is a repair, which is reported and has to hold against the whole page.
    const fitting = subjects
      .map((subject) => judge(fingerprint, subject))
      .filter(
        ({ objection, traits }) => objection === undefined && (name === undefined || isSameName(name, traits.names[0] ?? "")),
      );
    const plain = fitting.filter((one) => isPlainlyRecorded(fingerprint, one)).map((one) => one.element);
    const recorded = plain.length > 0 || fitting.length === 0 ? plain : recordedAmong(fingerprint, fitting);
    return found.filter((_, at) => recorded.some((element) => element === subjects[at]));
  });
}
