// Compares the words of a task with those of a page.

const LITTLE =
  /^(?:a|an|and|are|as|at|be|been|by|did|do|does|for|from|had|has|have|in|is|it|its|of|on|or|that|the|there|this|to|was|were|with)$/i;

export const isLittleWord = (word: string): boolean => LITTLE.test(word);

/** As a pattern that RE2 and JavaScript read alike. */
export const escaped = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

export const wordsIn = (text: string): string[] => text.match(/[\p{L}\p{N}]+/gu) ?? [];

export const stemOf = (word: string): string => word.toLowerCase().replace(/(?<=.{3})s$/, "");

/** The words that carry meaning, also those of "unitPrice" and "unit_price". */
export function stemsOf(text: string): Set<string> {
  const words = wordsIn(text.replace(/(?<=\p{Ll})(?=\p{Lu})/gu, " "));
  return new Set(words.filter((word) => !isLittleWord(word)).map(stemOf));
}

export function overlap(text: string, stems: Set<string>): number {
  return [...stemsOf(text)].filter((stem) => stems.has(stem)).length;
}

/** Words between spaces, so that `includes` on two of these finds whole words only. */
export const spaced = (text: string): string => ` ${wordsIn(text.toLowerCase()).join(" ")} `;

export function hasWords(text: string, part: string): boolean {
  return spaced(part).trim() !== "" && spaced(text).includes(spaced(part));
}

/** A test for whether a text has the words of any of `parts`. It takes no longer for more parts. */
export function finderOf(parts: string[]): (text: string) => boolean {
  const phrases = new Set(parts.map((part) => spaced(part).trim()));
  return (text) => {
    const words = wordsIn(text.toLowerCase());
    return words.some((_, from) =>
      words.slice(from, from + 8).some((_word, more) => phrases.has(words.slice(from, from + more + 1).join(" "))),
    );
  };
}

/** `value` with what follows it in `text`, so that "Lamp 1," is not found in "Lamp 17,". */
export function withBoundary(value: string, text: string): string {
  const [next = ""] = /^(?:[^\p{L}\p{N}\s]| \p{L}+)/u.exec(text.slice(text.indexOf(value) + value.length)) ?? [];
  return next.startsWith(" ") && !isLittleWord(next.slice(1)) ? value : value + next;
}
