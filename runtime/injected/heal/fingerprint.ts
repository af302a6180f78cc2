// What is kept of an element so that it can be known again. Lock files store it, so its fields are for good.
import { whileStill } from "../still";
import { attribute, closest, contains, isVisible, matches, renderedText, select } from "../dom";
import { byCss } from "../locate/search";
import { buildOf, doTheSame, identityOf, lineUpOf, MOST_NEAR, namesBeside, nearestTo, placeOf, sharingWords, skeletonOf } from "./neighbours";
import { asKey, clausesOf, isFleeting, isLasting, isPaint, isTelling, withoutCounts, withoutTimes } from "./steady";
import { cellShows, cellsOf, keyingOf, type Level, type Piece, piecesOf, shows, Surroundings } from "./surroundings";
import { branchOf, cellOf, drawingOf, glyphOf, topicOf } from "./topics";
import { classesOf, FIELD, isOpener, kindOf, markOf, peersOf, subjectOf, type Traits, traitsOf, twinsOf } from "./traits";
import { fold, meaningOf, mentions } from "./words";

/** Empty fields are left out. Any string may hold a variable's value. */
export interface Fingerprint {
  role: string;
  /** The accessible name, then its text, placeholder, caption and tooltip where they differ. */
  names?: string[];
  /** The text that it showed, if that was not its first name. */
  face?: string;
  /** It showed no text, and was no field. */
  wordless?: true;
  /** It opened a menu or a panel. */
  opens?: true;
  /** Its `aria-pressed`. */
  pressed?: string;
  /** What its locator called it, before a person accepted this control in its place. */
  formerly?: string[];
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
  /** A digest of its icon, if it showed no words. */
  drawing?: string;
  /** If it had no name, digests of the icon that style sheets gave it, and of the classes that may have chosen that. */
  glyph?: string;
  /** The month of a day, or the column of a box with no name. */
  grid?: string;
  /** The title of its branch in a tree, or, if it had no twin and no row, of its line or group. */
  topic?: string;
  /** Texts that must be in its row. */
  row?: string[];
  /** Texts that must be in its row or in a section around that. */
  section?: string[];
  /** The header over the first of those in its row. */
  column?: string;
  /** More texts of its row, of which one must remain. */
  details?: string[];
  /** There were other controls like it. */
  twins?: true;
  /** Its rank among twins that no text told apart, and their number. */
  rank?: [number, number];
  /** A digest of those twins, or else the class that told it from them. */
  lineUp?: string;
  badge?: string;
  /** Digests of the controls near it or like it, none of which can be its successor. */
  others?: string;
  /** Digests of how it was made, and then the controls near it. */
  builds?: string;
  /** A digest of its own tags and attributes. One that lacks this also left a "(2)" out of its row's texts. */
  skeleton?: string;
  /** The names of the controls next to it. */
  beside?: string[];
  /** The landmarks and ids that it was in. */
  place?: string;
  /** The places of its twins in other sections. */
  elsewhere?: string[];
  hidden?: true;
}

const MOST_READ = 500;

type Context = Pick<Fingerprint, "row" | "column" | "section" | "details" | "rank" | "lineUp" | "badge">;

/** Lower is better at saying which thing a row is about. */
function doubtOf({ text, source }: Piece, rank: number): number {
  if (source === "control") return 3;
  if (isFleeting(text) || (rank > 0 && new RegExp(`(?:^|\\D)${String(rank)}\\W*$`).test(text))) return 2;
  return source === "value" ? 1 : 0;
}

function variableKey(text: string, variables: string[], keyOf: typeof asKey): string {
  if (variables.includes(text)) return text;
  return clausesOf(text).find((clause) => variables.some((variable) => clause.includes(variable))) ?? keyOf(text);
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

  const asOwnKey = keyingOf(rowLevels);
  const keys: string[] = [];
  let rivals = twins.filter((twin) => twin !== element);
  const showing = (text: string): ((rival: Element) => boolean) => {
    const folded = fold(text);
    const isNear = shows(rowLevels, folded);
    return (rival) => (isNear ? shows(surroundings.rowOf(rival), folded, asOwnKey) : shows(surroundings.levelsOf(rival), folded));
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
  if (isPicked) picked.slice(0, 2).forEach(({ text }) => take(variableKey(text, variables, asOwnKey)));
  else if (isItem && title && !isOwn(title) && !isTitle(element, rowLevels, title)) {
    const text = asOwnKey(title.text);
    if (rivals.length === 0 || sharing(text).length < rivals.length) take(text);
    // A question's title is often only "Confirm", and any line of it may say what is at stake.
    const lines = isQuestion(rowLevels) ? inRow.filter((piece) => piece !== title && doubtOf(piece, rank) === 0) : [];
    for (const line of lines.slice(0, 3)) take(asOwnKey(line.text));
  }

  const pieces = [...inRow, ...outside];
  for (const doubt of [0, 1, 2, 3]) {
    if (rivals.length === 0) break;
    const texts = pieces
      .filter((piece) => doubtOf(piece, rank) === doubt)
      .slice(0, 24)
      .map((piece) => (doubt > 0 ? piece.text : (inRow.includes(piece) ? asOwnKey : asKey)(piece.text)));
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
    column: cellsOf(rowLevels).find(([, cell]) => row[0] !== undefined && cellShows(cell, row[0]))?.[0],
    section: keys.filter((key) => !row.includes(key)),
    details: isItem && row.length > 0 && !isPicked ? details.slice(0, 3) : [],
    ...(rivals.length > 0 ? positionAmong(alike, element) : {}),
  };
}

/** A dialog that has nothing to fill in. */
function isQuestion(row: Level[]): boolean {
  const holder = row.at(-1)?.ancestor;
  return holder !== undefined && matches(holder, "dialog,[role$=dialog]") && !Array.from(select(holder, FIELD)).some(isVisible);
}

/** For twins that no text tells apart. A class does so only if each has one of its own, since a lone one may be a state. */
function positionAmong(alike: Element[], element: Element): Context {
  const classes = alike.slice(0, 50).map(classesOf);
  const badges = classes.map((own) => own.find((name) => classes.every((other) => other === own || !other.includes(name))));
  const at = alike.indexOf(element);
  return { rank: [at + 1, alike.length], lineUp: lineUpOf(alike), badge: badges.every(Boolean) ? badges[at] : undefined };
}

/** A link that opens its row, ahead of any other text, is the row's own name. */
function isTitle(element: Element, levels: Level[], first: Piece): boolean {
  return (
    matches(element, "a,label,h1,h2,h3,h4,td,span") &&
    isTelling(renderedText(element)) &&
    !levels.some((level) => level.before.includes(first))
  );
}

/** What a later search needs to know of the page around the element. */
function neighbourhoodOf(
  element: Element,
  traits: Traits,
  near: Element[],
  alike: Element[],
): Pick<Fingerprint, "others" | "builds"> {
  const others = new Set([...near.slice(0, MOST_NEAR), ...alike].map((other) => identityOf(traitsOf(other))));
  others.delete(identityOf(traits));
  return { others: [...others].join(" "), builds: [...new Set([element, ...near].map(buildOf))].slice(0, MOST_NEAR).join(" ") };
}

type Markup = Required<Pick<Fingerprint, "marks" | "hints" | "common" | "drawing">>;

/** What in its markup `strangers` lack. `kin` are the element and its like in other rows. */
function markupOf(element: Element, traits: Traits, kin: Element[], strangers: Element[]): Markup {
  const apart = new Set(strangers.filter((peer) => !contains(peer, element)));
  const isStrangers = (holder: Element): boolean => closest(holder, (one) => apart.has(one)) !== null;
  const own = traits.classes.slice(0, 8).filter((name) => !byCss([document], `.${CSS.escape(name)}`).some(isStrangers));
  const marks: Record<string, string> = {};
  for (const [name, value] of Object.entries(traits.marks)) {
    const shares = (peer: Element): boolean => peer !== element && markOf(peer, name) === value;
    if (strangers.some((peer) => shares(peer) && (name !== "href" || isVisible(peer)))) continue;
    if (kin.some(shares)) {
      if (name !== "href") own.push(value);
    } else if (name === "href" || kin.length === 1 || isLasting(value)) marks[name] = value;
  }
  const hints = own.filter((hint) => !isPaint(hint) && meaningOf(hint).some(isTelling)).slice(0, 4);
  const some = [...apart].slice(0, MOST_READ);
  const strangersWords = new Set([...new Set(some.flatMap(classesOf))].flatMap(meaningOf));
  const nameWords = traits.names.flatMap(meaningOf);
  const prefixes = new Set(hints.flatMap((hint) => meaningOf(hint).slice(0, -1)));
  const common = [...prefixes].filter((word) => strangersWords.has(word) && !nameWords.includes(word));
  const isDrawingShared =
    traits.drawing !== "" && traits.names.some(isTelling) && some.some((peer) => drawingOf(peer) === traits.drawing);
  return { marks, hints, common, drawing: isDrawingShared ? "" : traits.drawing };
}

/** A count is left out only if that does not make it another control's name. */
function wordingOf(
  { role, names, face }: Traits,
  keeps: string[],
  strangers: Element[],
): Pick<Fingerprint, "names" | "face" | "wordless"> {
  const lasting = (name: string): string => {
    const short = withoutCounts(name);
    if (short === name || !isTelling(short) || keeps.some((variable) => !short.includes(variable))) return name;
    const isRival = (peer: Element): boolean =>
      isVisible(peer) && traitsOf(peer).names.some((other) => fold(withoutCounts(other)) === fold(short));
    return strangers.some(isRival) ? name : short;
  };
  const [shown = "", ...kept] = [face, ...names].map(lasting);
  const wordless = face === "" && names.length > 0 && kindOf(role) !== "field";
  return { names: [...new Set(kept)], face: shown === kept[0] ? "" : shown, wordless: wordless || undefined };
}

/** Where it stands, for an element that no variable picks. */
function standingOf(
  element: Element,
  role: string,
  twins: Element[],
  context: Context,
): Pick<Fingerprint, "topic" | "beside" | "place" | "elsewhere"> {
  const place = placeOf(element);
  const otherPlaces = new Set(context.section?.length ? twins.slice(0, 20).map(placeOf) : []);
  const topic = twins.length > 1 || context.row?.length ? branchOf(element) || cellOf(element) : topicOf(element, kindOf(role) === "button");
  return {
    // A rank counts the twins in every branch.
    topic: context.rank ? "" : topic,
    beside: twins.length > 1 ? [] : namesBeside(element),
    place,
    elsewhere: [...otherPlaces].filter((other) => other !== place && other !== "").slice(0, 3),
  };
}

function describe(element: Element, variables: string[]): Fingerprint {
  const traits = traitsOf(element);
  const {
    role,
    names: [name = ""],
  } = traits;
  const everyPeer = peersOf(element);
  const peers = everyPeer.filter((peer) => peer === element || !doTheSame(element, peer));
  const namesakes = twinsOf(element, traits, everyPeer);
  const twins = namesakes.every((twin) => twin === element || doTheSame(element, twin)) ? [element] : namesakes;
  const context = contextOf(element, traits, twins, variables);
  const { row = [] } = context;
  const keeps = variables.filter((variable) => name.includes(variable));
  const varies = keeps.length > 0 || row.some((key) => variables.some((variable) => key.includes(variable)));

  // "Select Ada" and "Select Grace" have no twins, but are one control in two rows.
  const build = row.some((key) => mentions(name, key)) ? buildOf(element) : "";
  const kin = new Set([...twins, ...peers.filter((peer) => build !== "" && buildOf(peer) === build)]);
  const strangers = peers.filter((peer) => !kin.has(peer));
  const markup = markupOf(element, traits, [...kin], strangers);
  if (varies) markup.marks = {};
  const isFeatureless = !traits.names.some(isTelling) && markup.hints.length + Object.keys(markup.marks).length === 0;
  const words = new Set([...traits.names, ...markup.hints].flatMap(meaningOf).filter((word) => !markup.common.includes(word)));

  const fingerprint: Fingerprint = {
    role,
    ...wordingOf(traits, keeps, strangers),
    opens: (kindOf(role) === "button" && isOpener(element)) || undefined,
    pressed: attribute(element, "aria-pressed") ?? "",
    keeps,
    ...markup,
    classes: isFeatureless ? traits.classes : [],
    glyph: kindOf(role) === "button" && !traits.names.some(isTelling) && !/\d/.test(name) ? glyphOf(element) : "",
    grid: varies && name !== "" ? "" : traits.grid,
    ...context,
    twins: twins.length > 1 || undefined,
    ...(varies ? {} : standingOf(element, role, twins, context)),
    ...neighbourhoodOf(element, traits, nearestTo(element, peers), sharingWords(words, strangers)),
    skeleton: skeletonOf(element),
    hidden: !isVisible(element) || undefined,
  };
  const isFilled = ([, value]: [string, unknown]): boolean =>
    value === true || (value !== undefined && Object.keys(value as object).length > 0);
  return Object.fromEntries(Object.entries(fingerprint).filter(isFilled)) as unknown as Fingerprint;
}

/** `variables` are texts that will differ in other runs. Whatever would differ with them is left out. */
export function fingerprintOf(element: Element, variables: string[] = []): Fingerprint {
  return whileStill(() => describe(subjectOf(element), variables.filter(Boolean)));
}
