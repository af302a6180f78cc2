// Whether a control, taken by itself, does what the one in a fingerprint did.
import { attribute, matches } from "../dom";
import { hasTarget, isInNavigation, isNamedFor, navigates } from "./addresses";
import type { Fingerprint } from "./fingerprint";
import { buildOf, controlsBeside, skeletonOf } from "./neighbours";
import { isLasting, isTelling, withoutCounts } from "./steady";
import { glyphOf, isSameGrid } from "./topics";
import { COMMANDS, iconClassesOf, isOpener, isSameName, isTickable, kindOf, saysTheSame, type Traits, traitsOf } from "./traits";
import { fold, isLongerOrShorter, isLookAlike, meaningOf, mentions, swapsSymbol, wordsAdded, wordsOf } from "./words";

export interface Likeness {
  /** About one point for each independent piece of evidence. */
  score: number;
  hasName: boolean;
  /** It has a lasting id, test id, field name or link target that was the element's alone. */
  hasMark: boolean;
  /** It leads to the same page, or is sent under the same name. */
  hasEffect: boolean;
  /** The evidence is slight, so it must also stand where the element stood. */
  needsPlace?: boolean;
  /** It is known to be another control. */
  isOther?: boolean;
  /** Why it is not the same control, in words that follow "but". */
  objection?: string;
}

export interface Seen {
  element: Element;
  traits: Traits;
  hasNewNeighbours: () => boolean;
}

type Verdict = Pick<Likeness, "objection" | "needsPlace" | "isOther">;

/** What a control says. The main name is missing for an icon or a sign such as "×", and for a letter that only an icon font draws. */
interface Wording {
  names: string[];
  main: string | undefined;
  face: string;
}

/** A link here is named for an item of data, and its address may pass on to another. */
const IN_ITEM =
  ":is(tr,li,article,h1,h2,h3,h4,[role=row],[role=listitem]) a:not(:is(nav,aside,body>header,body>footer,[role=navigation],[role=menu]) *)";

/** "Delete" and "Delete Ada" are one name in Ada's row. The row itself is checked elsewhere. */
function wordingOf(all: string[], face: string, { row = [] }: Fingerprint): Wording {
  const withoutRow = (name: string): string => {
    const rest = row.reduce(
      (text, key) =>
        ` ${text} `
          .replace(new RegExp(`(?<![\\p{L}\\p{N}])${key.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&")}(?![\\p{L}\\p{N}])`, "u"), " ")
          .trim(),
      name,
    );
    return isTelling(rest) ? rest : name;
  };
  // A cross may have borrowed the title of its row.
  const names = all.filter((name) => !isSign(face) || !row.includes(name)).map(withoutRow);
  return {
    names,
    main: names.find(isTelling) ?? names.find((name) => /\p{N}/u.test(name) || (/\p{L}/u.test(name) && face !== "")),
    face: withoutRow(face),
  };
}

/** A fragment such as "#tab-2" counts panels, and passes on to the next one. */
function isLastingTarget(target = ""): boolean {
  return /\w/.test(target) && !/^#[^/]*\d/.test(target);
}

/** What a class or an id spells, whole and without each of its library's prefixes: "mce-i-align-left" spells "alignleft". */
function spellingsOf(markup: string, isPrefix: (word: string, at: number) => boolean): string[] {
  const words = meaningOf(markup);
  const prefixes = words.findIndex((word, at) => at === words.length - 1 || !isPrefix(word, at));
  return Array.from({ length: prefixes + 1 }, (_, at) => words.slice(at).join("")).filter(isTelling);
}

function isSign(face: string): boolean {
  return face !== "" && !isTelling(face);
}

/** "×" and "✕" are one sign. */
function signOf(face: string): string {
  return meaningOf(face).join() || face;
}

class Comparison {
  readonly #old: Wording;
  readonly #now: Wording;
  readonly #marks: Record<string, string>;
  readonly #hints: string[];
  readonly #shared: string[];

  constructor(
    readonly fingerprint: Fingerprint,
    readonly seen: Seen,
  ) {
    const { names = [], face = names[0] ?? "", wordless, marks = {}, hints = [] } = fingerprint;
    const { traits } = seen;
    this.#old = wordingOf(names, wordless || kindOf(fingerprint.role) === "field" ? "" : face, fingerprint);
    this.#now = wordingOf(traits.names, traits.face, fingerprint);
    this.#marks = marks;
    this.#hints = hints;
    this.#shared = Object.entries(marks).flatMap(([name, value]) =>
      (name === "href" ? hasTarget(traits.href, value) : traits.marks[name] === value) ? name : [],
    );
  }

  likeness(): Likeness {
    const { fingerprint, seen } = this;
    const [hasName, hasMark, hasEffect] = [this.#hasName(), this.#hasMark(), this.#hasEffect()];
    const [before, after] = [this.#old.main, this.#now.main];
    const oldWords = new Set(
      [...this.#old.names, ...this.#oldMarkup()].flatMap(meaningOf).filter((word) => !fingerprint.common?.includes(word)),
    );
    const newWords = new Set([...this.#now.names, ...this.#newMarkup()].flatMap(meaningOf));
    const score =
      (hasName ? 2 : 0) +
      (isSameName(fingerprint.names?.[0] ?? "", seen.traits.names[0] ?? "") ? 0.5 : 0) +
      (hasMark ? 1.5 : this.#shared.length > 0 ? 0.3 : 0) +
      (this.#hints.some((hint) => this.#bears(hint)) ? 0.75 : 0) +
      (fingerprint.drawing === seen.traits.drawing || (isSign(this.#old.face) && this.#old.face === this.#now.face) ? 1 : 0) +
      [...oldWords].filter((word) => newWords.has(word)).length / Math.max(oldWords.size, 1) +
      (fingerprint.role === seen.traits.role ? 0.5 : 0);
    const found = { score, hasName, hasMark, hasEffect };
    const otherKind = this.#otherKind();
    if (otherKind) return { ...found, score: score / 2, objection: otherKind, isOther: !hasName };
    const otherItem = this.#otherItem(hasName);
    if (otherItem) return { ...found, objection: otherItem, isOther: true };
    const objection = this.#otherCommand(hasName) ?? this.#otherState(hasName);
    if (objection !== undefined || hasName) return { ...found, objection };
    const areWorded =
      before !== undefined &&
      after !== undefined &&
      (isTelling(before) === isTelling(after) || /^\d+$/.test(before) || /^\d+$/.test(after));
    return { ...found, ...(areWorded ? this.#judgeNewName(before, after) : this.#judgeMarkup()) };
  }

  #hasName(): boolean {
    const [old, now] = [this.#old, this.#now];
    const [before, after] = [old.main, now.main];
    if (before === undefined || after === undefined || this.#showsOtherWords() || this.#swapsLabel()) return false;
    return now.names.some((name) => saysTheSame(before, name)) || old.names.some((name) => saysTheSame(name, after));
  }

  /** A label or a tooltip may stay while the text goes from "Follow" to "Following". A text unlike the label is a value, and may vary. */
  #showsOtherWords(): boolean {
    const [old, now] = [this.#old, this.#now];
    if (!isTelling(old.face) || !isTelling(now.face) || !mentions(old.main ?? "", old.face)) return false;
    return (
      !(this.fingerprint.builds ? [old.face] : old.names).some((name) => saysTheSame(name, now.face)) &&
      !saysTheSame(old.main ?? "", now.face)
    );
  }

  /** An icon's label may stay while its tooltip goes from "Mute" to "Unmute", or the other way round. */
  #swapsLabel(): boolean {
    const [old, now] = [this.#old, this.#now];
    if (kindOf(this.seen.traits.role) === "field" || isTelling(old.face) || isTelling(now.face)) return false;
    const [before, after] = [old.names.filter(isTelling), now.names.filter(isTelling)];
    const hasLost = before.some((one) => !after.some((other) => saysTheSame(one, other)));
    return hasLost && after.some((other) => !before.some((one) => saysTheSame(one, other)));
  }

  #hasMark(): boolean {
    const isButton = kindOf(this.seen.traits.role) === "button";
    return this.#shared.some((name) =>
      name === "href" ? isLastingTarget(this.#marks[name]) : (name !== "value" || isButton) && isLasting(this.#marks[name] ?? ""),
    );
  }

  /** It has other tags or attributes, and the controls around it are made otherwise too. No change of state does that. */
  #isRedesigned(): boolean {
    const { skeleton, builds = "" } = this.fingerprint;
    const { element, hasNewNeighbours } = this.seen;
    return (skeleton ? skeleton !== skeletonOf(element) : !builds.startsWith(buildOf(element))) && hasNewNeighbours();
  }

  #hasOtherIcon(): boolean {
    const { drawing, glyph } = this.fingerprint;
    const { element, traits, hasNewNeighbours } = this.seen;
    if (drawing && traits.drawing && drawing !== traits.drawing) return true;
    // A new release of an icon font numbers its icons anew, under the same classes.
    const now = glyph ? glyphOf(element) : "";
    return now !== "" && now.split(" ").every((digest) => !glyph?.includes(digest)) && !hasNewNeighbours();
  }

  /** A number in an address or a field's name counts items, and passes on to another. */
  #hasEffect(): boolean {
    const { element, traits } = this.seen;
    if (kindOf(traits.role) !== "button") return this.#shared.includes("name") && isLasting(traits.marks["name"] ?? "");
    if (!navigates(element) || traits.marks["href"] !== this.#marks["href"]) return false;
    return !/\d/.test((element.pathname + element.search + element.hash).replace(/%[\da-f]{2}/gi, ""));
  }

  #otherKind(): string | undefined {
    const { role, opens, builds } = this.fingerprint;
    const { element, traits } = this.seen;
    // A `span` that was styled as a box has no role to go by.
    const wasStyledBox = /^(?:span|div|i|ins|label)$/.test(role) && isTickable(traits.role);
    const isStillOpener = opens && matches(element, "button[role=combobox]");
    if (kindOf(role) !== kindOf(traits.role) && !wasStyledBox && !isStillOpener) return "it is another kind of control";
    if (kindOf(role) !== "button" || this.#shared.includes("href")) return undefined;
    if (opens)
      return navigates(element) && !isOpener(element) ? "it is a plain link, and the recorded one opened a menu" : undefined;
    const wasPlainLink = builds !== undefined && role === "link" && /^[^#]|^#!?\//.test(this.#marks["href"] ?? "");
    return wasPlainLink && !navigates(element) && isOpener(element)
      ? "it opens a menu, and the recorded one was a plain link"
      : undefined;
  }

  #otherItem(hasName: boolean): string | undefined {
    const { keeps = [], row = [], grid } = this.fingerprint;
    const { traits } = this.seen;
    // "Oak chair" is not "Oak chair cushion", so a name that holds a variable stays whole, unless the row has that too.
    const lacks = (kept: string): boolean => !hasName || !traits.names.some((name) => mentions(name, kept));
    if (keeps.some((kept) => !row.includes(kept) && lacks(kept))) return "its name is about something else";
    if (grid && traits.grid && !isSameGrid(grid, traits.grid)) return `it is under "${traits.grid}"`;
    const isAdrift = grid && !traits.grid && !isTickable(traits.role) && !isSameGrid(grid, traits.names[0] ?? "-");
    return isAdrift ? `it is not under "${grid}"` : undefined;
  }

  #otherCommand(hasName: boolean): string | undefined {
    const { traits } = this.seen;
    const clashes = (mark: string): boolean => mark in this.#marks && mark in traits.marks && !this.#shared.includes(mark);
    // A bare number says too little to outweigh the value that goes with it.
    const isOtherCommand = hasName && isTelling(this.#old.main ?? "")
      ? COMMANDS.some(
          (mark) =>
            clashes(mark) &&
            isLasting(this.#marks[mark] ?? "") &&
            fold(this.#marks[mark] ?? "") !== fold(traits.marks[mark] ?? ""),
        )
      : ["value", "data-value", ...COMMANDS].some(clashes);
    return isOtherCommand ? "it carries another command or value" : undefined;
  }

  /** A toggle may keep its name, and show its state by `aria-pressed` or by the icon beside its words. */
  #otherState(hasName: boolean): string | undefined {
    const { element, traits, hasNewNeighbours } = this.seen;
    const [before, after] = [this.fingerprint.pressed, attribute(element, "aria-pressed")];
    if (before && after && before !== after) return `it is ${after === "false" ? "no longer" : "already"} pressed`;
    if (!hasName || kindOf(traits.role) !== "button") return undefined;
    const gained = iconClassesOf(element).filter((name) => !this.#hints.includes(name));
    const isSwapped = (hint: string): boolean =>
      !this.#bears(hint) && gained.some((name) => isLookAlike(hint, name) || name.startsWith(`${hint}-`) || hint.startsWith(`${name}-`) && name.includes("-"));
    return this.#hints.some(isSwapped) && !hasNewNeighbours() ? "it has another icon" : undefined;
  }

  /** Its id, classes, address and place are no evidence here, since a toggle has the same in both of its states. */
  #judgeNewName(before: string, seenName: string): Verdict {
    const { traits } = this.seen;
    const after = withoutCounts(seenName);
    const numbersOf = (name: string): string => wordsOf(name).filter((word) => /\d/.test(word)).join();
    if (numbersOf(before) !== numbersOf(after)) return { objection: "its name has another number", isOther: isLookAlike(before, after) };
    if (swapsSymbol(before, after)) return { objection: "its name has another symbol" };
    if (kindOf(traits.role) === "field" ? this.#isSameField(before, after) : this.#wasImplied(before, after)) return {};
    const [old, now] = [this.#old, this.#now];
    const showsOtherWords = isTelling(old.face) && isTelling(now.face) && !saysTheSame(old.face, now.face);
    return { objection: `it says "${showsOtherWords ? traits.face : seenName}", and nothing shows that this means "${showsOtherWords ? old.face : before}"` };
  }

  /** A field has no other state, so its markup may speak for it. */
  #isSameField(before: string, after: string): boolean {
    const isAkin = isLongerOrShorter(before, after);
    if (this.#hasEffect()) return isAkin || this.#isRedesigned();
    return isAkin ? this.#markupSpells(after) || (this.#keepsMarkup() && this.#isRedesigned()) : this.#markupSpells(after) && this.#isRedesigned();
  }

  /** Whether the old control said the new words too: "Add" had the class "add-row", and "Sign in" led to /login. */
  #wasImplied(before: string, after: string): boolean {
    const { element } = this.seen;
    if (wordsAdded(before, after) !== undefined && this.#markupSpells(after)) return true;
    // A toggle's address may be named for one of its states, but a site's navigation is made of pages.
    return this.#hasEffect() && isInNavigation(element) && isNamedFor(element, after) && !fold(before).includes(fold(after));
  }

  #markupSpells(name: string): boolean {
    const spells = (hint: string): boolean => this.#bears(hint) && meaningOf(hint).join("").endsWith(meaningOf(name).join(""));
    return meaningOf(name).length > 0 && [...this.#hints, ...COMMANDS.flatMap((mark) => this.#marks[mark] ?? [])].some(spells);
  }

  /** One of the two has no name to speak of. */
  #judgeMarkup(): Verdict {
    const { fingerprint, seen } = this;
    const { traits } = seen;
    const [old, now] = [this.#old, this.#now];
    const hasOtherIcon = this.#hasOtherIcon();
    const hasOtherSign = isSign(old.face) && isSign(now.face) && signOf(old.face) !== signOf(now.face);
    // One state of a toggle may be an icon, and the other words.
    const isSameAction = this.#hasEffect() && !matches(seen.element, IN_ITEM);
    if (isSameAction && (kindOf(traits.role) === "field" || this.#isRedesigned())) return {};
    const looksOtherwise = hasOtherIcon || hasOtherSign || isTelling(old.face) || !this.#hints.every((hint) => this.#bears(hint));
    const keepsMarkup = this.#keepsMarkup();
    if (keepsMarkup && !looksOtherwise) return {};
    if (this.#swapsClass()) return { objection: "it has another icon" };
    if (this.#saysWhatMarkupSaid(keepsMarkup)) return { needsPlace: !this.#isRedesigned() && !fingerprint.twins };
    if (hasOtherIcon || hasOtherSign) return { objection: "it has another icon" };

    const isPlain = !looksOtherwise && old.main === undefined && !fingerprint.drawing;
    const isUnchanged =
      now.main === undefined && fingerprint.role === traits.role && Object.keys(this.#marks).length === this.#shared.length;
    const hasClasses = (fingerprint.classes ?? []).join() === traits.classes.join();
    if (isPlain && isUnchanged && (this.#shared.length > 0 || hasClasses)) return { needsPlace: !fingerprint.twins };
    const hasNeighbour = (): boolean =>
      controlsBeside(seen.element).some((one) => traitsOf(one).names.some((name) => fingerprint.beside?.includes(withoutCounts(name))));
    if (isPlain && old.face !== "" && old.face === now.face && (hasNeighbour() || this.#isRedesigned()))
      return { needsPlace: !fingerprint.twins };
    // A row's box is the row's, whatever label it is given out of sight.
    const isRowsBox =
      isTickable(traits.role) &&
      fingerprint.row !== undefined &&
      old.face === "" &&
      (now.face === "" || this.#hints.some((hint) => mentions(now.face, hint)));
    return isRowsBox && this.#isRedesigned() ? {} : { objection: "nothing shows that it does the same" };
  }

  #bears(hint: string): boolean {
    return this.#newMarkup().some((markup) => markup === hint || meaningOf(markup).join("") === meaningOf(hint).join(""));
  }

  /** "fa-star" has given way to "fa-print". */
  #swapsClass(): boolean {
    const gained = this.seen.traits.classes.filter((name) => !this.#hints.includes(name));
    return this.#hints.some(
      (hint) => !this.#bears(hint) && gained.some((name) => isLookAlike(hint, name) && meaningOf(name).length > 0),
    );
  }

  /** At least half of what set it apart is still there. Two commands may share a drawing. */
  #keepsMarkup(): boolean {
    const { traits } = this.seen;
    const lost = this.#hints.filter((hint) => !this.#bears(hint));
    const hasSuccessor = lost.some((hint) => traits.classes.some((name) => wordsOf(name)[0] === wordsOf(hint)[0]));
    const hasDrawing = this.fingerprint.drawing === traits.drawing && !hasSuccessor;
    const kept = this.#hints.length - lost.length + Number(hasDrawing) + Number(this.#hasMark());
    return kept > 0 && kept >= lost.length && !this.#swapsClass();
  }

  /** The class "icon-trash" on one side, and the name "Delete" on the other. What was carried over may be a toggle's. */
  #saysWhatMarkupSaid(isCarriedOver: boolean): boolean {
    const { common = [] } = this.fingerprint;
    const named = (wording: Wording): string[] =>
      wording.names.map((name) => meaningOf(withoutCounts(name)).join("")).filter(isTelling);
    const oldMarkup = this.#oldMarkup();
    const spelt = oldMarkup.flatMap((markup) => spellingsOf(markup, (word) => common.includes(word)));
    const gained = this.#newMarkup().filter((markup) => !isCarriedOver || !oldMarkup.includes(markup));
    const spells = gained.flatMap((markup) => spellingsOf(markup, () => false));
    if (this.#now.main !== undefined && isTelling(this.#now.main))
      return named(this.#now).some((name) => spelt.includes(name) || (spelt.length === 0 && named(this.#old).includes(name)));
    return this.#old.main !== undefined && named(this.#old).some((name) => spells.includes(name));
  }

  #oldMarkup(): string[] {
    return [...this.#hints, ...valuesOf(this.#marks)];
  }

  #newMarkup(): string[] {
    return [...this.seen.traits.classes, ...valuesOf(this.seen.traits.marks)];
  }
}

function valuesOf(marks: Record<string, string>): string[] {
  return Object.entries(marks).flatMap(([name, value]) => (name === "href" ? [] : value));
}

export function likenessOf(fingerprint: Fingerprint, seen: Seen): Likeness {
  return new Comparison(fingerprint, seen).likeness();
}
