// Whether a control, taken by itself, could be the one in a fingerprint.
import type { Fingerprint } from "./fingerprint";
import { isLasting, isTelling, withoutCounts } from "./steady";
import { isSameName, kindOf, type Traits } from "./traits";
import { changeOf, coverage, differsDecisively, meaningOf, wordsOf } from "./words";

export interface Likeness {
  /** About one point for each independent piece of evidence. */
  score: number;
  hasName: boolean;
  /** It has a lasting id, test id, field name or link target that was the element's alone. */
  hasMark: boolean;
  /** One mark is all that it has, so it must also stand where the element stood. */
  needsPlace?: boolean;
  /** Why it is not the same control, in words that follow "but". */
  objection?: string;
}

function sharedMarks({ marks = {} }: Fingerprint, traits: Traits): string[] {
  return Object.keys(marks).filter((name) => marks[name] === traits.marks[name]);
}

/** Routes get new prefixes, so two targets are alike when they end alike. */
function endsAlike(before: string | undefined, after: string | undefined): boolean {
  const end = (target = ""): string =>
    target
      .split("/")
      .filter((part) => /\w/.test(part))
      .slice(-2)
      .join("/");
  return end(before) !== "" && end(before) === end(after);
}

/** "Delete" and "Delete Ada" are one name in Ada's row. The row itself is checked elsewhere. */
function withoutRow(names: string[], { row = [] }: Fingerprint): string[] {
  return names.map((name) => {
    const rest = row.reduce((text, key) => ` ${text} `.replace(` ${key} `, " ").trim(), name);
    return isTelling(rest) ? rest : name;
  });
}

export function likenessOf(fingerprint: Fingerprint, seen: Traits): Likeness {
  const { marks = {}, hints = [], keeps = [], classes = [], common = [] } = fingerprint;
  const names = withoutRow(fingerprint.names ?? [], fingerprint);
  const traits = { ...seen, names: withoutRow(seen.names, fingerprint) };
  const [oldName, newName] = [names.find(isTelling), traits.names.find(isTelling)];
  const change = oldName && newName && !isSameName(oldName, newName) ? changeOf(oldName, withoutCounts(newName)) : undefined;
  // "Delete" on the face of both does not make "Delete Ada" the same as "Delete Grace".
  const facesOnly = change === "rival" || (change === "other object" && kindOf(traits.role) === "button");
  const [oldMain, newMain] = [oldName ?? names.find((name) => /[\p{L}\p{N}]/u.test(name)), newName ?? traits.names[0]];
  const hasName =
    !facesOnly &&
    oldMain !== undefined &&
    newMain !== undefined &&
    (traits.names.some((name) => isSameName(oldMain, name)) ||
      names.some((name) => isSameName(name, newMain) && isTelling(name)));

  const shared = sharedMarks(fingerprint, traits);
  const hasMark = shared.some((name) =>
    name === "href"
      ? /\w/.test(marks[name] ?? "")
      : (name !== "value" || kindOf(traits.role) === "button") && isLasting(marks[name] ?? ""),
  );
  const hasTarget = endsAlike(marks["href"], traits.marks["href"]);

  const own = (all: Record<string, string>): string[] =>
    Object.keys(all).flatMap((name) => (name === "href" ? [] : (all[name] ?? [])));
  const oldMarkup = meaningOf([...hints, ...own(marks)]);
  const oldWords = meaningOf([...oldMarkup, ...names]);
  const newWords = meaningOf([...traits.classes, ...own(traits.marks), ...traits.names]);
  const overlap = coverage(new Set([...oldWords].filter((word) => !common.includes(word))), newWords);
  const hasHint = hints.some((hint) => traits.classes.includes(hint) || Object.values(traits.marks).includes(hint));
  const isExact = isSameName(fingerprint.names?.[0] ?? "", seen.names[0] ?? "");

  const score =
    (hasName ? 2 : 0) +
    (isExact ? 0.5 : 0) +
    (hasMark ? 1.5 : hasTarget ? 1 : shared.length > 0 ? 0.3 : 0) +
    (hasHint ? 0.5 : 0) +
    overlap +
    (fingerprint.role === traits.role ? 0.5 : 0);
  const verdict = (objection?: string): Likeness => ({ score, hasName, hasMark, objection });

  if (kindOf(fingerprint.role) !== kindOf(traits.role)) return { ...verdict("it is another kind of control"), score: score / 2 };
  if (keeps.some((kept) => !seen.names.some((name) => ` ${wordsOf(name).join(" ")} `.includes(` ${wordsOf(kept).join(" ")} `)))) {
    return verdict("its name is about something else");
  }
  if (hasName) return verdict();
  // Page numbers, days and grades.
  const isOtherSymbol = !oldName && !newName && [oldMain, newMain].some((name) => /[\p{L}\p{N}]/u.test(name ?? ""));
  if (change === "rival" || isOtherSymbol) return verdict("its name means something else");

  const clashes = (mark: string): boolean => mark in marks && mark in traits.marks && !shared.includes(mark);
  if (["value", "data-value", "data-action", "data-command"].some(clashes)) return verdict("it seems to do something else");
  if (change === "synonym") return verdict();
  if (change) {
    const isSameRole = fingerprint.role === traits.role;
    if (change === "other object")
      return verdict(
        isSameRole && hasMark && shared.some((name) => name === "id" || name === "name")
          ? undefined
          : "its name is about something else",
      );
    if (change === "longer or shorter") return verdict(hasMark || hasTarget || hasHint ? undefined : "its name is different");
    const saysWhatMarkupSaid = hasHint && coverage(oldMarkup, meaningOf(traits.names)) === 1;
    return {
      ...verdict(isSameRole && (hasMark || saysWhatMarkupSaid) ? undefined : "its name is different"),
      needsPlace: !hasTarget && shared.length < 2 && !saysWhatMarkupSaid,
    };
  }

  // One of the two has no name to speak of, so the markup has to say what it does.
  const isUnchanged =
    isExact &&
    fingerprint.role === traits.role &&
    hints.every((hint) => traits.classes.includes(hint) || Object.values(traits.marks).includes(hint));
  if (isUnchanged && (hasHint || (shared.length > 0 && shared.length === Object.keys(marks).length))) return verdict();
  if (isUnchanged && Object.keys(marks).length === 0 && classes.join() === traits.classes.join())
    return { ...verdict(), needsPlace: !fingerprint.twins };
  if (differsDecisively(oldWords, newWords)) return verdict("it seems to do something else");
  const isAlike = hasMark || hasTarget || hasHint || overlap >= 0.6 || coverage(newWords, meaningOf(names)) >= 0.6;
  return verdict(isAlike ? undefined : "nothing shows that it does the same");
}
