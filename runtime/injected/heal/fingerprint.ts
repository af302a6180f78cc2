// What is kept of an element so that it can be known again. Lock files store it, so its fields are for good.
import { withCache } from "../aria/names";
import { attribute, closest, contains, isVisible, matches, parentOf, renderedText, select, tagOf } from "../dom";
import { byCss } from "../locate/search";
import { asKey, clausesOf, isFleeting, isLasting, isTelling, withoutCounts, withoutTimes } from "./steady";
import { type Level, type Piece, piecesOf, shows, Surroundings } from "./surroundings";
import { branchOf, topicOf } from "./topics";
import { classesOf, CONTROL, kindOf, markOf, peersOf, subjectOf, type Traits, traitsOf, twinsOf } from "./traits";
import { fold, meaningOf, wordsOf } from "./words";

/** Empty fields are left out. Any string may hold a variable's value. */
export interface Fingerprint {
  role: string;
  /** The accessible name, then its text, placeholder, caption and tooltip where they differ. */
  names?: string[];
  /** Variables in the name, which no new name may lack. */
  keeps?: string[];
  /** Attributes that no other control had. */
  marks?: Record<string, string>;
  /** Classes and attributes that only it and its twins had. */
  hints?: string[];
  /** Leading words of the hints that other controls' classes had too, such as a library's prefix. */
  common?: string[];
  /** All its classes, if it had no name, mark or hint. */
  classes?: string[];
  /** A digest of its icon, if it had no name. */
  drawing?: string;
  /** The month of a day, or the column of a box with no name. */
  grid?: string;
  /** The title of its branch in a tree, or, if it had no twin and no row, of its line or group. */
  topic?: string;
  /** Texts that must be in its row. */
  row?: string[];
  /** Texts that must be in its row or in a section around that. */
  section?: string[];
  /** More texts of its row, of which one must remain. */
  details?: string[];
  /** There were other controls like it. */
  twins?: true;
  /** Its rank among twins that no text told apart, and their number. */
  rank?: [number, number];
  /** The names of the controls next to it. */
  beside?: string[];
  /** The landmarks and ids that it was in. */
  place?: string;
  /** The places of its twins in other sections. */
  elsewhere?: string[];
  hidden?: true;
}

type Context = Pick<Fingerprint, "row" | "section" | "details" | "rank">;

export function placeOf(element: Element): string {
  const steps: string[] = [];
  for (let step = parentOf(element); step && tagOf(step) !== "body" && steps.length < 3; step = parentOf(step)) {
    const id = attribute(step, "id") ?? "";
    if (isLasting(id)) steps.unshift(`#${id}`);
    else if (matches(step, "header,footer,nav,aside,main,form,dialog,table")) steps.unshift(tagOf(step));
  }
  return steps.join(" ");
}

/** The nearest controls on each side, in the smallest ancestor that has any. */
export function neighboursOf(element: Element): string[] {
  const group = closest(parentOf(element), (ancestor) => select(ancestor, CONTROL).length > 1);
  const controls = group ? Array.from(select(group, CONTROL)) : [];
  const at = controls.indexOf(element);
  const sides =
    at < 0 ? [] : [controls.slice(Math.max(at - 4, 0), at).findLast(isVisible), controls.slice(at + 1, at + 5).find(isVisible)];
  return sides.flatMap((side) => (side ? traitsOf(side).names.slice(0, 1).map(withoutCounts) : []));
}

/** Lower is better at saying which thing a row is about. */
function doubtOf({ text, source }: Piece, rank: number): number {
  if (source === "control") return 3;
  if (isFleeting(text) || (rank > 0 && new RegExp(`(?:^|\\D)${String(rank)}\\W*$`).test(text))) return 2;
  return source === "value" ? 1 : 0;
}

function variableKey(text: string, variables: string[]): string {
  if (variables.includes(text)) return text;
  return clausesOf(text).find((clause) => variables.some((variable) => clause.includes(variable))) ?? asKey(text);
}

function contextOf(element: Element, traits: Traits, twins: Element[], variables: string[]): Context {
  const surroundings = new Surroundings(twins);
  const rowLevels = surroundings.rowOf(element);
  const ownNames = traits.names.map(fold);
  const isOwn = (piece: Piece): boolean => ownNames.includes(fold(piece.text));
  const usable = (levels: Level[]): Piece[] => piecesOf(levels).filter((piece) => piece.source !== "typed");
  const inRow = usable(rowLevels);
  // The nearer a text, the fewer other things it covers. A heading is worth two steps outwards.
  const outside = [...surroundings.levelsOf(element)]
    .slice(rowLevels.length)
    .flatMap((level, distance) =>
      usable([level]).map((piece) => ({ piece, distance: distance - (piece.source === "heading" ? 2.5 : 0) })),
    )
    .sort((a, b) => a.distance - b.distance)
    .map(({ piece }) => piece);
  // Above a row of fields, "Item 2" only counts the rows, and will be the next one's title once this one is gone.
  const rank = inRow.some((piece) => piece.source === "value") ? twins.indexOf(element) + 1 : 0;
  const isItem = rowLevels.at(-1)?.isItem ?? false;

  const keys: string[] = [];
  let rivals = twins.filter((twin) => twin !== element);
  const showing = (text: string): ((rival: Element) => boolean) => {
    const folded = fold(text);
    const isNear = shows(rowLevels, folded);
    return (rival) => shows(isNear ? surroundings.rowOf(rival) : surroundings.levelsOf(rival), folded);
  };
  const sharing = (text: string): Element[] => rivals.filter(showing(text));
  const take = (text: string): void => {
    rivals = sharing(text);
    keys.push(text);
  };

  // The rest of a row varies with the variable that picks it.
  const picked = inRow.filter((piece) => variables.some((variable) => piece.text.includes(variable)));
  const isPicked = picked.length > 0 && (isItem || rivals.length > 0);
  const title = inRow.find((piece) => doubtOf(piece, rank) === 0);
  if (isPicked) picked.slice(0, 2).forEach(({ text }) => take(variableKey(text, variables)));
  else if (isItem && title && !isOwn(title) && !isTitle(element, rowLevels, title)) {
    const text = asKey(title.text);
    if (rivals.length === 0 || sharing(text).length < rivals.length) take(text);
  }

  const pieces = [...inRow, ...outside];
  for (const doubt of [0, 1, 2, 3]) {
    if (rivals.length === 0) break;
    const texts = pieces
      .filter((piece) => doubtOf(piece, rank) === doubt)
      .slice(0, 24)
      .map(({ text }) => (doubt === 0 ? asKey(text) : text));
    // Dates and amounts count only where nothing else does, as in a list of time slots.
    if (doubt === 2) texts.push(...inRow.filter(({ text }) => withoutTimes(text) !== text).map(({ text }) => text));
    const decisive = texts.find((text) => !rivals.some(showing(text)));
    for (const text of decisive === undefined ? texts : [decisive]) {
      if (sharing(text).length < rivals.length) take(text);
    }
  }

  const row = keys.filter((key) => shows(rowLevels, fold(key)));
  const others = twins.filter((twin) => twin !== element).slice(0, 20);
  const details = inRow
    .filter(
      (piece) =>
        doubtOf(piece, rank) === 0 && !isOwn(piece) && withoutTimes(piece.text) === piece.text && !keys.includes(piece.text),
    )
    .map((piece) => piece.text)
    .filter((text) => !others.some((other) => shows(surroundings.rowOf(other), fold(text))));
  const alike = twins.filter((twin) => twin === element || rivals.includes(twin));
  return {
    row,
    section: keys.filter((key) => !row.includes(key)),
    details: isItem && row.length > 0 && !isPicked && details.length > 1 ? details.slice(0, 3) : [],
    rank: rivals.length > 0 ? [alike.indexOf(element) + 1, alike.length] : undefined,
  };
}

/** A link that opens its row, ahead of any other text, is the row's own name. */
function isTitle(element: Element, levels: Level[], first: Piece): boolean {
  return (
    matches(element, "a,label,h1,h2,h3,h4,td,span") &&
    isTelling(renderedText(element)) &&
    !levels.some((level) => level.before.includes(first))
  );
}

/** A site's menus repeat links, and it does not matter which is followed. */
function isRepeatedLink(link: Element, other: Element): boolean {
  const href = attribute(link, "href") ?? "";
  const isInMenu = (one: Element): boolean => matches(one, ":is(nav,body>header,body>footer,[role=navigation]) *");
  return (
    other !== link &&
    /^[^#].*\w|^#\//.test(href) &&
    !href.startsWith("javascript:") &&
    attribute(other, "href") === href &&
    (isInMenu(link) || isInMenu(other))
  );
}

function describe(element: Element, variables: string[]): Fingerprint {
  const traits = traitsOf(element);
  const peers = peersOf(element).filter((peer) => !isRepeatedLink(element, peer));
  const twins = twinsOf(element, traits, peers);
  const context = contextOf(element, traits, twins, variables);
  const keeps = variables.filter((variable) => traits.names[0]?.includes(variable));
  const hasVariable = (text: string): boolean => variables.some((variable) => text.includes(variable));
  const varies = keeps.length > 0 || (context.row ?? []).some(hasVariable);

  const twinSet = new Set(twins);
  const strangers = peers.filter((peer) => !twinSet.has(peer));
  const marks: Record<string, string> = {};
  const strangerSet = new Set(strangers.filter((peer) => !contains(peer, element)));
  const isStrangers = (holder: Element): boolean => closest(holder, (one) => strangerSet.has(one)) !== null;
  const hints = traits.classes.slice(0, 8).filter((name) => !byCss([document], `.${CSS.escape(name)}`).some(isStrangers));
  for (const [name, value] of Object.entries(traits.marks)) {
    const shares = (peer: Element): boolean => peer !== element && markOf(peer, name) === value;
    if (strangers.some((peer) => shares(peer) && (name !== "href" || isVisible(peer)))) continue;
    if (twins.some(shares)) {
      if (name !== "href") hints.push(value);
    } else if (!varies && (name === "href" || twins.length === 1 || isLasting(value))) marks[name] = value;
  }

  // A count may be left out only if that does not make it another control's name.
  const lasting = (name: string): string => {
    const short = withoutCounts(name);
    if (short === name || !isTelling(short) || keeps.some((variable) => !short.includes(variable))) return name;
    const isRival = (peer: Element): boolean =>
      isVisible(peer) && traitsOf(peer).names.some((other) => fold(withoutCounts(other)) === fold(short));
    return strangers.some(isRival) ? name : short;
  };

  const telling = hints.filter((hint) => meaningOf([hint]).size > 0).slice(0, 4);
  const strangersWords = meaningOf([...new Set(strangers.slice(0, 500).flatMap(classesOf))]);
  const isFeatureless = !traits.names.some(isTelling) && telling.length + Object.keys(marks).length === 0;
  const topic = twins.length > 1 || context.row?.length ? branchOf(element) : topicOf(element, kindOf(traits.role) === "button");
  const place = placeOf(element);
  const otherPlaces = context.section?.length ? twins.slice(0, 20).map(placeOf) : [];
  const fingerprint: Fingerprint = {
    role: traits.role,
    names: [...new Set(traits.names.map(lasting))],
    keeps,
    marks,
    hints: telling,
    common: [...meaningOf(telling.flatMap((hint) => wordsOf(hint).slice(0, -1)))].filter(
      (word) => strangersWords.has(word) && !meaningOf(traits.names).has(word),
    ),
    classes: isFeatureless ? traits.classes : [],
    drawing: traits.drawing,
    grid: varies && traits.names.length > 0 ? "" : traits.grid,
    // A rank counts the twins in every branch.
    topic: varies || context.rank ? "" : topic,
    ...context,
    twins: twins.length > 1 || undefined,
    beside: varies || twins.length > 1 ? [] : neighboursOf(element),
    place: varies ? "" : place,
    elsewhere: varies ? [] : [...new Set(otherPlaces)].filter((other) => other !== place && other !== "").slice(0, 3),
    hidden: !isVisible(element) || undefined,
  };
  const isFilled = ([, value]: [string, unknown]): boolean =>
    value === true || (value !== undefined && Object.keys(value as object).length > 0);
  return Object.fromEntries(Object.entries(fingerprint).filter(isFilled)) as unknown as Fingerprint;
}

/** `variables` are texts that will differ in other runs. Whatever would differ with them is left out. */
export function fingerprintOf(element: Element, variables: string[] = []): Fingerprint {
  return withCache(() => describe(subjectOf(element), variables.filter(Boolean)));
}
