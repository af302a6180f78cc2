// Compares names and markup as words: what is the same, what is a look-alike, and what is the opposite.

// Each line is one meaning, known by its first word.
const SYNONYMS = [
  "delete remove destroy trash erase del bin",
  "close dismiss times cross",
  "edit pencil modify",
  "add plus",
  "search find magnifier query",
  "settings gear cog preferences options",
  "previous prev",
  "menu hamburger bars",
];
const GLYPHS: Partial<Record<string, string>> = {
  "×": "close", "✕": "close", "✖": "close", "🗑": "delete", "✎": "edit", "+": "add", "☰": "menu", "⚙": "settings",
}; // prettier-ignore

// Words that say how a control is built or painted, and not what it does.
const FILLER =
  " a an the to of for this your my is js btn button link input field control form icon icons ico fa fas far bi glyphicon" +
  " material svg use text item primary secondary default outline success info warning danger light dark small large" +
  " sm md lg xl xs ui el nav flex inline block center rounded border bg font base root wrapper label tool action ";

// A name that gains or loses one of these is another action.
const DECISIVE =
  " delete cancel discard reset clear revoke reject decline deny disable deactivate archive abort undo stop refund" +
  " block ban close withdraw terminate skip back not no don never without all every everything draft later ";

// "Delete" and "cancel" in some other languages.
const DESTRUCTIVE =
  /lösch|abbrech|stornier|entfern|supprim|annul|elimin|borrar|cancel|exclui|verwijder|удал|отмен|删除|刪除|取消|削除|キャンセル|삭제|취소/i;

// Names that differ by two words of one group are rivals.
const RIVALS = [
  "up down left right", "in out up", "on off", "next previous first last", "show hide", "expand collapse", "more less",
  "import export", "upload download", "yes no", "ascending descending", "increase decrease", "start pause end",
  "from to", "min max", "old new current confirm", "buy sell", "forward backward", "before after", "above below",
  "public private", "include exclude", "login logout", "redo undo", "copy cut paste move", "accept ignore",
  "billing shipping", "top middle bottom", "row column", "horizontal vertical", "subscript superscript",
  "bold italic underline strikethrough", "view edit add duplicate print share export", "save publish preview print share approve",
]; // prettier-ignore

/** Letters and digits only, in lower case, so that punctuation and spacing do not count. Symbols alone stay. */
export function fold(text: string): string {
  // A sign or a point inside a number is part of it, "C++" is not "C", and "/a" is a path.
  const kept = text
    .normalize("NFKC")
    .toUpperCase()
    .toLowerCase()
    .match(/[\p{L}\p{N}]+(?:\+\+|#)?|\/|(?<=\d)[^\p{L}\p{N}](?=\d)|(?<!\S)[-+−](?=\d)/gu);
  return kept ? kept.join("") : text.trim();
}

/** Splits at case changes too, so "deleteRow" and "delete-row" are the same. */
export function wordsOf(text: string): string[] {
  const words =
    text
      .replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")
      .toLowerCase()
      .match(/\p{L}+|\p{N}+|[×✕✖🗑✎+☰⚙]/gu) ?? [];
  return words.map(
    (word) => (word.length < 3 ? GLYPHS[word] : SYNONYMS.find((line) => has(` ${line} `, word))?.split(" ")[0]) ?? word,
  );
}

function has(list: string, word: string): boolean {
  return list.includes(` ${word} `);
}

/** The words that say what a control does. */
export function meaningOf(texts: string[]): Set<string> {
  const words = new Set(texts.flatMap(wordsOf).filter((word) => !has(FILLER, word) && /\p{L}{2}|\p{Lo}/u.test(word)));
  // A cross on a delete button means no more than "delete".
  if (words.has("delete")) words.delete("close");
  return words;
}

/** The share of `wanted` that is in `present`. */
export function coverage(wanted: Set<string>, present: Set<string>): number {
  return wanted.size === 0 ? 0 : [...wanted].filter((word) => present.has(word)).length / wanted.size;
}

/** Whether one set has a destructive or widening word that the other lacks. */
export function differsDecisively(before: Set<string>, after: Set<string>): boolean {
  return [...before, ...after].some((word) => has(DECISIVE, word) && before.has(word) !== after.has(word));
}

function areOpposite(a: string, b: string): boolean {
  return (
    ["un", "de", "dis"].some((prefix) => a === prefix + b || b === prefix + a) ||
    RIVALS.some((group) => has(` ${group} `, a) && has(` ${group} `, b))
  );
}

/** Whether a word has given way to its opposite or its rival. */
export function swapsRivals(before: string[], after: string[]): boolean {
  const gained = after.filter((word) => !before.includes(word));
  return before.some((lost) => !after.includes(lost) && gained.some((word) => areOpposite(lost, word)));
}

/** "Invoice 1034" beside "Invoice 1043": partly the same words, about another thing. */
export function isLookAlike(before: string, after: string): boolean {
  const [old, now] = [wordsOf(before), wordsOf(after)];
  return old.length === now.length && old.some((word) => now.includes(word)) && changeOf(before, after) === "rival";
}

export type Change = "synonym" | "rival" | "other object" | "longer or shorter" | "reworded";

/** How a name differs from the one before it. */
export function changeOf(before: string, after: string): Change {
  const [old, now] = [wordsOf(before), wordsOf(after)];
  const lost = old.filter((word) => !now.includes(word));
  const gained = now.filter((word) => !old.includes(word));
  const numbers = (words: string[]): string => words.filter((word) => /\d/.test(word)).join();
  if (numbers(old) !== numbers(now) || differsDecisively(new Set(old), new Set(now))) return "rival";
  if (DESTRUCTIVE.test(before) !== DESTRUCTIVE.test(after)) return "rival";
  if (swapsRivals(old, now)) return "rival";
  // "Save" and "Save and send".
  if (lost.length === 0 ? gained.includes("and") : gained.length === 0 && lost.includes("and")) return "rival";
  // "USD to EUR" and "EUR to USD".
  if (lost.length + gained.length === 0 && old.join() !== now.join()) return "rival";
  if (old.join() === now.join() && fold(before).replaceAll("/", "") !== fold(after).replaceAll("/", "")) return "synonym";
  // "Create account" and "Create an account", but not "Plan" and "Plan A".
  const bare = (name: string): string => fold(name.replace(/ (an?|the)(?= \p{L})/gu, ""));
  if (lost.length + gained.length > 0 && bare(before) === bare(after)) return "synonym";
  if (lost.length === 0 || gained.length === 0) return "longer or shorter";
  if (old[0] !== now[0]) return "reworded";
  // The verb stays and a proper name changes: "Email Ada" and "Email Grace".
  return /\s\p{Lu}|["“@]/u.test(before) && /\s\p{Lu}|["“@]/u.test(after) ? "rival" : "other object";
}
