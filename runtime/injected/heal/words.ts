// Compares names and markup as words. The lists only let more be found: no refusal depends on either.

// What icons are called. Each line is one meaning, known by its first word.
const SYNONYMS = [
  "delete remove destroy trash erase del bin",
  "close dismiss times cross",
  "edit pencil modify",
  "add plus",
  "search find magnifier",
  "settings gear cog preferences",
  "previous prev",
  "menu hamburger bars",
];
const GLYPHS = new Map(Object.entries({
  "×": "close", "✕": "close", "✖": "close", "🗑": "delete", "✎": "edit", "+": "add", "☰": "menu", "⚙": "settings",
})); // prettier-ignore

// Words of markup that say what sort of thing it is, and not what it does.
const FILLER = " a an the i js btn button control icon icons ico fa fas far bi glyphicon svg ";

/** Letters and digits only, in lower case, so that punctuation and spacing do not count. Symbols alone stay. */
export function fold(text: string): string {
  // A sign or a point inside a number is part of it, "S24+" is not "S24", ".env" is not "env", and "/a" is a path.
  const kept = text
    .normalize("NFKC")
    .toUpperCase()
    .toLowerCase()
    .replace(/\u0307/g, "")
    .match(
      /[\p{L}\p{N}][\p{L}\p{M}\p{N}]*(?:\++(?![\p{L}\p{N}])|#)?|\/|(?<=\d)[^\p{L}\p{N}](?=\d)|(?<!\S)(?:[-+−](?=\d)|[._](?=\p{L}))/gu,
    );
  return kept ? kept.join("") : text.trim();
}

/** Its emoji, arrows, currencies and the like. */
export function symbolsOf(text: string): string {
  return (text.match(/\p{S}|[‹›«»]|^[-–](?=\s)/gu) ?? []).join("");
}

/** A symbol may come or go as decoration, but "+ Zoom" is not "− Zoom". */
export function swapsSymbol(one: string, other: string): boolean {
  const [before, after] = [symbolsOf(one), symbolsOf(other)];
  return !before.includes(after) && !after.includes(before);
}

/** Splits at case changes too, so "deleteRow" and "delete-row" are the same. In a script with no spaces, each sign is a word. */
export function wordsOf(text: string): string[] {
  return (
    text
      .normalize("NFKC")
      .replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")
      .replace(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/gu, " $& ")
      .toLowerCase()
      .match(/[\p{L}\p{M}]+|\p{N}+|[×✕✖🗑✎+☰⚙]/gu) ?? []
  );
}

function has(list: string, word: string): boolean {
  return list.includes(` ${word} `);
}

/** The words that say what a control does, in their order. */
export function meaningOf(text: string): string[] {
  const meant = (word: string): string =>
    GLYPHS.get(word) ?? SYNONYMS.find((line) => has(` ${line} `, word))?.split(" ")[0] ?? word;
  return wordsOf(text).flatMap((word) => (has(FILLER, word) ? [] : meant(word)));
}

/** "Delete row" and "Remove the row", but not "Plan" and "Plan A". */
export function isSynonym(one: string, other: string): boolean {
  const plain = (name: string): string => fold(name.replace(/ (an?|the)(?= \p{L})/gu, "").replace(/^remove\b/i, "delete"));
  return plain(one) === plain(other);
}

/** The words that `longer` has besides all those of `shorter`, in their order. Nothing if it lacks one of them. */
export function wordsAdded(shorter: string, longer: string): string[] | undefined {
  const wanted = meaningOf(shorter);
  let found = 0;
  const added = meaningOf(longer).filter((word) => word !== wanted[found] || !++found);
  return wanted.length > 0 && found === wanted.length ? added : undefined;
}

/** "Next" and "Next month", in either order. A number makes it another name. */
export function isLongerOrShorter(one: string, other: string): boolean {
  const added = wordsAdded(one, other) ?? wordsAdded(other, one);
  return added !== undefined && added.length > 0 && !added.some((word) => /\d/.test(word));
}

/** "Invoice 1034" beside "Invoice 1043", or "fa-print" beside "fa-star": the same but for one word. */
export function isLookAlike(before: string, after: string): boolean {
  const [old, now] = [wordsOf(before), wordsOf(after)];
  return old.length > 1 && old.length === now.length && old.filter((word, at) => word !== now[at]).length === 1;
}

/** Whether `part` stands in `text` as whole words. */
export function mentions(text: string, part: string): boolean {
  return ` ${wordsOf(text).join(" ")} `.includes(` ${wordsOf(part).join(" ")} `);
}
