// Whether a control, taken by itself, could be the one in a fingerprint.
import { hasTarget as leadsTo } from "./addresses";
import type { Fingerprint } from "./fingerprint";
import { isLasting, isTelling, withoutCounts } from "./steady";
import { COMMANDS, isSameName, kindOf, type Traits } from "./traits";
import { changeOf, coverage, differsDecisively, fold, meaningOf, swapsRivals, wordsOf } from "./words";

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
  return Object.keys(marks).filter((name) => (name === "href" ? leadsTo(traits.href, marks[name] ?? "") : marks[name] === traits.marks[name]));
}

/** A fragment such as "#tab-2" counts panels, and passes on to the next one. */
function isLastingTarget(target = ""): boolean {
  return /\w/.test(target) && !/^#[^/]*\d/.test(target);
}

/** Routes get new prefixes, so two targets are alike when they end alike. */
function endsAlike(before: string | undefined, after: string | undefined): boolean {
  const end = (target = ""): string =>
    target
      .split("/")
      .filter((part) => /\w/.test(part))
      .slice(-2)
      .join("/");
  return isLastingTarget(before) && end(before) === end(after);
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
      ? isLastingTarget(marks[name])
      : (name !== "value" || kindOf(traits.role) === "button") && isLasting(marks[name] ?? ""),
  );
  const hasTarget = endsAlike(marks["href"], traits.marks["href"]);

  const own = (all: Record<string, string>): string[] =>
    Object.keys(all).flatMap((name) => (name === "href" ? [] : (all[name] ?? [])));
  const oldMarkup = meaningOf([...hints, ...own(marks)]);
  const oldWords = meaningOf([...oldMarkup, ...names]);
  const newWords = meaningOf([...traits.classes, ...own(traits.marks), ...traits.names]);
  const overlap = coverage(new Set([...oldWords].filter((word) => !common.includes(word))), newWords);
  const bears = (hint: string): boolean => traits.classes.includes(hint) || Object.values(traits.marks).includes(hint);
  const hasHint = hints.some(bears);
  const hasDrawing = fingerprint.drawing === traits.drawing;
  const isExact = isSameName(fingerprint.names?.[0] ?? "", seen.names[0] ?? "");

  const score =
    (hasName ? 2 : 0) +
    (isExact ? 0.5 : 0) +
    (hasMark ? 1.5 : hasTarget ? 1 : shared.length > 0 ? 0.3 : 0) +
    (hasHint ? 0.5 : 0) +
    (hasDrawing ? 1 : 0) +
    overlap +
    (fingerprint.role === traits.role ? 0.5 : 0);
  const verdict = (objection?: string): Likeness => ({ score, hasName, hasMark, objection });

  if (kindOf(fingerprint.role) !== kindOf(traits.role)) return { ...verdict("it is another kind of control"), score: score / 2 };
  if (keeps.some((kept) => !seen.names.some((name) => ` ${wordsOf(name).join(" ")} `.includes(` ${wordsOf(kept).join(" ")} `)))) {
    return verdict("its name is about something else");
  }
  if (fingerprint.grid && traits.grid && fold(fingerprint.grid) !== fold(traits.grid))
    return verdict(`it is under "${traits.grid}"`);
  const clashes = (mark: string): boolean => mark in marks && mark in traits.marks && !shared.includes(mark);
  if (COMMANDS.some((mark) => clashes(mark) && isLasting(marks[mark] ?? ""))) return verdict("it seems to do something else");
  if (hasName) return verdict();
  // Page numbers, days and grades.
  const isOtherSymbol = !oldName && !newName && [oldMain, newMain].some((name) => /[\p{L}\p{N}]/u.test(name ?? ""));
  if (change === "rival" || isOtherSymbol) return verdict("its name means something else");

  if (["value", "data-value", ...COMMANDS].some(clashes)) return verdict("it seems to do something else");
  if (change === "synonym") return verdict();
  if (change) {
    const isSameRole = fingerprint.role === traits.role;
    // Markup such as "main-action" fits any name, and so vouches for none.
    const fitsName = coverage(oldMarkup, meaningOf(traits.names)) > 0;
    if (change === "other object")
      return verdict(
        isSameRole &&
          hasMark &&
          shared.some((name) => name === "id" || name === "name") &&
          (fitsName || kindOf(traits.role) !== "button")
          ? undefined
          : "its name is about something else",
      );
    if (change === "longer or shorter")
      return verdict(hasMark || hasTarget || (hasHint && fitsName) ? undefined : "its name is different");
    const saysWhatMarkupSaid = hasHint && coverage(oldMarkup, meaningOf(traits.names)) === 1;
    return {
      ...verdict(isSameRole && (hasMark || saysWhatMarkupSaid) ? undefined : "its name is different"),
      needsPlace: !hasTarget && shared.length < 2 && !saysWhatMarkupSaid,
    };
  }

  // One of the two has no name to speak of, so the markup has to say what it does.
  if (fingerprint.drawing && traits.drawing && !hasDrawing && !hasMark && !hasHint) return verdict("it has another icon");
  const isUnchanged = isExact && fingerprint.role === traits.role && hints.every(bears);
  if (isUnchanged && (hasHint || hasDrawing || (shared.length > 0 && shared.length === Object.keys(marks).length)))
    return verdict();
  if (isUnchanged && Object.keys(marks).length === 0 && classes.join() === traits.classes.join())
    return { ...verdict(), needsPlace: !fingerprint.twins };
  if (differsDecisively(oldWords, newWords) || swapsRivals([...oldWords], [...newWords]))
    return verdict("it seems to do something else");
  // With no name on either side, a word or a number that the markup has lost may be all that told two icons apart.
  const isRenumbered = hints.some((hint) => /\d$/.test(hint) && !bears(hint));
  if (!oldName && !newName && !hasMark && !hasTarget && !hasDrawing && (isRenumbered || overlap < 1))
    return verdict("nothing shows that it does the same");
  // A row's plain box is often given a name such as "Select row".
  const isRowsBox = traits.role === "checkbox" && fingerprint.role === "checkbox" && fingerprint.row !== undefined;
  if (isRowsBox && (oldName ? newWords : oldWords).size === 0 && /^(?:select|toggle)(?: row)?$/i.test(oldName ?? newName ?? ""))
    return verdict();
  const isAlike = hasMark || hasDrawing || hasTarget || hasHint || overlap >= 0.6 || coverage(newWords, meaningOf(names)) >= 0.6;
  return verdict(isAlike ? undefined : "nothing shows that it does the same");
}
