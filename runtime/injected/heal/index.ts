// Knows a recorded element again: whether a match is it, and where it has gone. docs/reference/healing.md has the rules.
import { whileStill } from "../still";
import { boxOf, closest, contains, isVisible, matches } from "../dom";
import { locate } from "../locate/locate";
import { byCss } from "../locate/search";
import type { Fingerprint } from "./fingerprint";
import { type Likeness, likenessOf } from "./likeness";
import { buildOf, doTheSame, identityOf, lineUpOf, namesBeside, placeOf } from "./neighbours";
import { asKey } from "./steady";
import { cellShows, cellsOf, keyingOf, piecesOf, shows, Surroundings } from "./surroundings";
import { topicOf } from "./topics";
import { CONTROL, isSameName, kindOf, peersOf, signatureOf, subjectOf, type Traits, traitsOf, twinsOf } from "./traits";
import { fold, isLookAlike, mentions } from "./words";

export { type Fingerprint, fingerprintOf } from "./fingerprint";

/** How far the best candidate must be ahead of the next. Place and neighbours together just reach it. */
const CLEAR_LEAD = 0.7;
const MOST_CANDIDATES = 5;
const MOST_WEIGHED = 100;
const MOST_AT_HOME = 200;

export interface Candidate {
  element: Element;
  /** Why it was not taken, in words that follow "but". */
  objection: string;
  /** Nothing shows that it is another control, such as another row's. A person may know that it is the same. */
  mayBeSuccessor: boolean;
}

/** The same control, or else null and the nearest misses, best first. */
export interface Finding {
  element: Element | null;
  candidates: () => Candidate[];
}

interface Judged extends Likeness {
  element: Element;
  traits: Traits;
}

/** How the page's controls are made. It is read at most once for each question, and only if that needs it. */
let pageBuilds: Set<string> | undefined;

/** Whether at least half of the controls that were near the recorded one are made otherwise. */
function hasNewNeighbours({ builds = "" }: Fingerprint, element: Element): boolean {
  const near = builds.split(" ").slice(1);
  if (near.length === 0) return false;
  const present = (pageBuilds ??= new Set(peersOf(element).map(buildOf)));
  return near.filter((build) => !present.has(build)).length * 2 >= near.length;
}

function afresh<Answer>(question: () => Answer): Answer {
  pageBuilds = undefined;
  return whileStill(question);
}

function judge(fingerprint: Fingerprint, element: Element): Judged {
  const traits = traitsOf(element);
  const likeness = likenessOf(fingerprint, { element, traits, hasNewNeighbours: () => hasNewNeighbours(fingerprint, element) });
  return { element, traits, ...likeness, objection: likeness.objection ?? otherTopic(fingerprint, element, likeness) };
}

/** Under a new title, it takes the same effect to show that the title was only reworded. */
function otherTopic({ topic, role }: Fingerprint, element: Element, { hasEffect }: Likeness): string | undefined {
  if (topic === undefined) return undefined;
  const seen = topicOf(element, kindOf(role) === "button");
  if (seen === "" || fold(seen) === fold(topic) || (hasEffect && !isLookAlike(topic, seen))) return undefined;
  return `it belongs to "${seen}"`;
}

/** Why `candidate` is in another row or section than the recorded one. */
function misplacement(
  fingerprint: Fingerprint,
  { element, hasName, hasEffect }: Judged,
  surroundings: Surroundings,
  hasTwins: boolean,
): string | undefined {
  const { row = [], section = [], details = [], elsewhere = [], column, skeleton } = fingerprint;
  if (row.length + section.length === 0) return undefined;
  if (elsewhere.includes(placeOf(element))) return "it is the twin in another section";
  const near = surroundings.rowOf(element);
  // A list of actions may lie inside the row, but a list inside a list is a tree.
  const outer = [...surroundings.territoryOf(element)].slice(near.length);
  const isRow = (near.at(-1)?.isRow ?? false) && !outer.some(({ ancestor }) => matches(ancestor, "article,[role=article]"));
  const keyOf = skeleton ? keyingOf(near) : asKey;
  const missing =
    row.find((key) => !shows(near, fold(key), keyOf) && (isRow || !hasTwins || !shows(surroundings.territoryOf(element), fold(key), keyOf))) ??
    section.find((key) => !shows(surroundings.levelsOf(element), fold(key)));
  // An address or a field's name that told it from its twins still does when a heading is reworded.
  const isPinned = hasName && hasEffect && fingerprint.twins;
  if (missing !== undefined) {
    const isReworded =
      isPinned && !isRow && !piecesOf([...surroundings.levelsOf(element)]).some(({ text }) => isLookAlike(missing, text));
    return isReworded ? undefined : `it is not with "${missing}"`;
  }
  const [title = ""] = row;
  const cells = column ? cellsOf(near).filter(([header]) => header === column) : [];
  if (cells.length > 0 && !cells.some(([, cell]) => cellShows(cell, title))) return `it does not have "${title}" under "${column ?? ""}"`;
  const around = details.length > 0 ? [...surroundings.levelsOf(element)] : [];
  const remains = (detail: string): boolean =>
    shows(around, fold(detail)) || piecesOf(near).some(({ text }) => mentions(text, detail));
  const isStranger = details.length > 0 && !details.some(remains);
  return isStranger ? `it is not with "${details.join('" or "')}"` : undefined;
}

function ruleOut(one: Judged, objection: string | undefined): void {
  if (objection !== undefined) Object.assign(one, { objection, isOther: true });
}

/** Rules out those of a set of twins that are in the wrong place. */
function placeTwins(fingerprint: Fingerprint, twins: Judged[], root?: Element): void {
  if (twins.every((twin) => twin.objection !== undefined)) return;
  const surroundings = new Surroundings(
    twins.map((twin) => twin.element),
    { root },
  );
  for (const twin of twins)
    ruleOut(twin, twin.objection === undefined ? misplacement(fingerprint, twin, surroundings, twins.length > 1) : undefined);
  // A section's title is also above the twins in its subsections, but it is nearest to its own.
  const { row = [] } = fingerprint;
  const isNear = (twin: Judged): boolean => row.every((key) => shows(surroundings.rowOf(twin.element), fold(key)));
  const standing = twins.filter((twin) => twin.objection === undefined);
  const left = standing.length > 1 && standing.some(isNear) ? standing.filter(isNear) : standing;
  for (const twin of left.length < standing.length ? standing.filter((one) => !isNear(one)) : [])
    ruleOut(twin, `it is not with "${row.join('" and "')}"`);
  const chosen = fingerprint.rank ? chosenAmong(fingerprint, left) : left;
  for (const twin of left) {
    if (!chosen.includes(twin)) twin.objection = "only its position told it from its twins, and they have changed";
  }
}

/** For twins that no text told apart. A position counts only while nothing among them has changed. */
function chosenAmong({ rank: [rank, count] = [0, 0], lineUp, badge }: Fingerprint, twins: Judged[]): Judged[] {
  const marked = twins.filter((twin) => twin.hasMark || (badge !== undefined && twin.traits.classes.includes(badge)));
  const [first] = marked;
  if (first && marked.every((twin) => twin === first || doTheSame(first.element, twin.element))) return marked;
  const isUnchanged = twins.length === count && (lineUp === undefined || lineUp === lineUpOf(twins.map((twin) => twin.element)));
  return isUnchanged ? twins.slice(rank - 1, rank) : [];
}

/** The controls, and whatever else has the recorded text, marks or classes: a `div` can be a button. */
function candidatesFor({ role, names = [], marks = {}, hints = [] }: Fingerprint): Element[] {
  const selectors = [
    CONTROL,
    ...Object.entries(marks).map(([name, value]) => `[${CSS.escape(name)}="${CSS.escape(value)}"]`),
    ...hints.map((hint) => `.${CSS.escape(hint)},[data-testid="${CSS.escape(hint)}"]`),
    ...names.flatMap((name) => ["aria-label", "title", "alt"].map((attribute) => `[${attribute}="${CSS.escape(name)}"]`)),
  ];
  const wasControl = /^(a|button|link|tab|menuitem.*|option|treeitem)$/.test(role);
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

function placeScore({ place = "", beside = [], builds = "" }: Fingerprint, element: Element): number {
  const hasNeighbour = namesBeside(element).some((name) => beside.includes(name));
  return (placeOf(element) === place ? 0.4 : 0) + (hasNeighbour ? 0.35 : 0) + (builds.startsWith(buildOf(element)) ? 0.35 : 0);
}

/** A candidate that better fits another of the old page's controls is that one. */
function wasThere({ names = [], beside = [], others = "" }: Fingerprint, { traits, hasEffect }: Judged): boolean {
  if (hasEffect && kindOf(traits.role) !== "button") return false;
  return (
    others.split(" ").includes(identityOf(traits)) ||
    beside.some((name) => name !== names[0] && isSameName(name, traits.names[0] ?? ""))
  );
}

/** Whether `outer` is no control, and a click on it would miss `inner`. */
function onlyHolds(outer: Element, inner: Element): boolean {
  if (outer === inner || matches(outer, CONTROL) || !contains(outer, inner)) return false;
  const [{ x, y, width, height }, { left, right, top, bottom }] = [boxOf(outer), boxOf(inner)];
  return x + width / 2 < left || x + width / 2 > right || y + height / 2 < top || y + height / 2 > bottom;
}

/** A styled list keeps the native one beside it, a pixel wide, for screen readers. */
function isSpeck(element: Element): boolean {
  const list = closest(element, (one) => matches(one, "select"));
  return list !== null && Math.min(boxOf(list).width, boxOf(list).height) <= 2;
}

function byScore(a: Judged, b: Judged): number {
  return b.score - a.score;
}

/** Those that a person or a model should look at, the likeliest first. */
function nearMisses(fingerprint: Fingerprint, groups: Judged[][]): Candidate[] {
  const bestOf = (twins: Judged[]): number => twins.reduce((best, twin) => Math.max(best, twin.score), 0);
  const likeliest = groups.toSorted((a, b) => bestOf(b) - bestOf(a)).slice(0, MOST_WEIGHED);
  const weighed = likeliest.flatMap((twins) => {
    const surroundings = new Surroundings(twins.map((twin) => twin.element));
    for (const twin of twins.filter((one) => one.objection !== undefined && !one.isOther)) {
      ruleOut(twin, misplacement(fingerprint, twin, surroundings, twins.length > 1));
      twin.isOther ||= !twin.hasName && wasThere(fingerprint, twin);
    }
    const kept = twins.toSorted((a, b) => Number(a.isOther ?? false) - Number(b.isOther ?? false)).slice(0, MOST_CANDIDATES);
    return kept.map((one) => ({ ...one, score: one.score + placeScore(fingerprint, one.element) / (one.isOther ? 4 : 1) }));
  });
  return weighed
    .filter((one) => one.score >= 1)
    .sort((a, b) => Number(a.isOther ?? false) - Number(b.isOther ?? false) || byScore(a, b))
    .slice(0, MOST_CANDIDATES)
    .map(({ element, objection = "another fits as well", isOther }) => ({ element, objection, mayBeSuccessor: !isOther }));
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
    else if (wasThere(fingerprint, one)) ruleOut(one, "it was already there, as another control");
    else if (one.needsPlace && placeScore(fingerprint, one.element) === 0)
      one.objection = "it has another name and another place";
  }

  const standing = judged.filter((one) => one.objection === undefined);
  const eligible = standing
    .filter((one) => !standing.slice(0, MOST_WEIGHED).some((inner) => onlyHolds(one.element, inner.element)))
    .sort(byScore);
  for (const one of eligible.length > 1 ? eligible.slice(0, 10) : []) one.score += placeScore(fingerprint, one.element) - (isSpeck(one.element) ? 2 * CLEAR_LEAD : 0);
  const [best, ...rest] = eligible.sort(byScore);
  const isRival = (other: Judged): boolean => best !== undefined && best.score - other.score < CLEAR_LEAD && !doSame(best, other);
  const candidates = (): Candidate[] => afresh(() => nearMisses(fingerprint, [...groups.values()]));
  return { element: best && !rest.some(isRival) ? best.element : null, candidates };
}

/** A control and its wrapper, or one action that is offered twice. */
function doSame({ element: first, hasName }: Judged, other: Judged): boolean {
  return (
    contains(first, other.element) ||
    contains(other.element, first) ||
    (hasName && other.hasName && doTheSame(first, other.element))
  );
}

/** Stage 2: the one element that is clearly the recorded control. It may be disabled. */
export function findAgain(fingerprint: Fingerprint): Finding {
  return afresh(() => search(fingerprint));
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
  return afresh(() => {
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
