// Key presses. One that turns out to edit a field is taken back; see fields.ts.
import { closest, matches } from "../dom";
import { secretIn } from "../secrets/fields";
import { isField, suggests } from "./elements";
import { add, ifPageTakes, latest, on, subjectOf } from "./steps";

const NAMED = /^(Enter|Escape|Tab|Backspace|Delete|Insert|Home|End|Page(Up|Down)|Arrow\w+|F[1-9]|F1[0-2])$/;
const BROWSERS_OWN = /^(F\d+|Alt\+(Arrow(Left|Right)|Home|[def])|(Control|Meta)\+(Shift\+)?([dfghjklnoprstuw0-9=+-]|Tab|Page\w+)|(Control|Meta)\+Shift\+[ci])$/i;
const MOVES_CARET = /^(\w+\+)*(Arrow(Left|Right)|Home|End)$|^(Control|Meta)\+[acvxyz]$/i;

function chordOf(event: KeyboardEvent, isInField: boolean): string | undefined {
  const isCharacter = /^.$/u.test(event.key);
  if (event.isComposing || !(isCharacter || NAMED.test(event.key))) return undefined;
  const held = event.getModifierState("AltGraph") ? [] : ["Control", "Alt", "Meta"].filter((key) => event.getModifierState(key));
  // In a character, Shift shows by itself.
  if (event.shiftKey && (held.length > 0 || !isCharacter)) held.push("Shift");
  return [...held, event.key === " " && (!isInField || held.length > 0) ? "Space" : event.key].join("+");
}

function recordKey(event: KeyboardEvent, focused: Element): void {
  const isInField = isField(focused);
  const chord = chordOf(event, isInField);
  if (chord === undefined) return;
  const isCharacter = /^.$/u.test(chord);
  const isTab = /^(Shift\+)?Tab$/.test(chord);
  const movesLine = /Arrow(Up|Down)$/.test(chord) && !matches(focused, "input") && !suggests(focused);
  if (isInField && (MOVES_CARET.test(chord) || movesLine || (/^(\w+\+)*.$/u.test(chord) && secretIn(focused)))) return;
  if (!isTab && closest(focused, (one) => matches(one, "select"))) return;

  const hasTarget = isTab ? suggests(focused) : isInField || !(isCharacter || matches(focused, "html,body"));
  const known = latest()?.subject;
  const subject = !hasTarget ? undefined : known?.element === focused ? known : subjectOf(focused);
  const record = (): void => {
    add({ verb: "press", operands: [chord, subject?.descriptor ?? null] }, subject);
  };
  if (BROWSERS_OWN.test(chord)) ifPageTakes(event, record);
  else record();
}

export function recordKeys(): void {
  on("keydown", recordKey);
}
