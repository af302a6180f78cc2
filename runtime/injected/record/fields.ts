// What ends up in fields, lists and boxes, however it got there.
import { collapse, isVisible } from "../dom";
import { secretIn } from "../secrets/fields";
import { isBox, isField, isFileInput, suggests, textIn } from "./elements";
import { add, addFailure, amend, type Draft, latest, on, retract, type Sent, type Subject, subjectOf } from "./steps";

/** The step of the key that is down, or of the click that is under way. */
let byKey: Sent | undefined;
let byPointer: Sent | undefined;
let box: Sent | undefined;
let wasEmpty = false;
let chosenFiles: File[] = [];

function isLabelOf(control: Element, subject: Subject | undefined): boolean {
  return subject?.element instanceof HTMLLabelElement && subject.element.control === control;
}

/** Records the new state of `control`, in place of the key, the click or the earlier state that led up to it. */
function settle(control: Element, draftFor: (subject: Subject, earlier: Draft | undefined) => Draft): void {
  const known = [byKey, latest()].find((sent) => sent?.subject?.element === control)?.subject;
  if (byKey) retract(byKey);
  byKey = undefined;
  const last = latest();
  const subject = known ?? subjectOf(control);
  const leadsUp = last?.subject?.element === control ? ["click", "doubleclick", "fill", "type", "select"] : isLabelOf(control, last?.subject) ? ["click"] : [];
  if (last && leadsUp.includes(last.draft.verb)) {
    last.subject = subject;
    amend(last, draftFor(subject, last.draft));
  } else {
    add(draftFor(subject, undefined), subject);
  }
}

function recordText(field: Element): void {
  const [text, secret] = [textIn(field), secretIn(field)];
  settle(field, ({ descriptor }, earlier) => {
    // Suggestions answer to keys, which `fill` does not press.
    const isTyped = !secret && suggests(field) && (earlier?.verb === "type" || (wasEmpty && earlier?.verb !== "fill"));
    return isTyped ? { verb: "type", operands: [text, descriptor] } : { verb: "fill", operands: [descriptor, text], secret };
  });
}

function recordChoice(list: HTMLSelectElement): void {
  const nameOf = (option: HTMLOptionElement): string => {
    const isShared = [...list.options].some((other) => other !== option && other.label === option.label);
    return isShared || option.label === "" ? option.value : collapse(option.label);
  };
  const choices = [...list.selectedOptions].map(nameOf);
  settle(list, ({ descriptor }) => ({ verb: "select", operands: [list.multiple ? choices : (choices[0] ?? ""), descriptor] }));
}

/** The page may yet refuse the change, so for now it is a click. */
function beginToggle(input: Element): void {
  const cause = byKey ?? byPointer;
  if (cause?.subject && cause.subject.element !== input && isLabelOf(input, cause.subject) && !isVisible(input)) {
    box = cause;
    return;
  }
  const subject = cause?.subject?.element === input ? cause.subject : subjectOf(input);
  box = cause ?? add({ verb: "click", operands: [subject.descriptor] }, subject);
  box.subject = subject;
  amend(box, { verb: "click", operands: [subject.descriptor], with: box.draft.with });
}

function endToggle(input: HTMLInputElement): void {
  // With Shift, a click may set a whole range of boxes.
  if (box && !box.draft.with?.modifiers) amend(box, { verb: input.checked ? "check" : "uncheck", operands: box.draft.operands });
  box = undefined;
}

/** The browser has opened its file dialog for `input`, which may be hidden, or in no document at all. */
export function awaitFiles(input: HTMLInputElement): void {
  const opener = latest();
  const isOpener = opener?.subject !== undefined && ["click", "press"].includes(opener.draft.verb);
  const subject = isOpener && !isLabelOf(input, opener.subject) ? opener.subject : undefined;
  const { descriptor } = subject ?? subjectOf(input);
  // If nothing is chosen, nothing has happened.
  if (isOpener) retract(opener);
  const done = new AbortController();
  const finish = (event: Event): void => {
    done.abort();
    chosenFiles = [...(input.files ?? [])];
    if (event.type !== "cancel") add({ verb: "upload", operands: [chosenFiles.map((file) => file.name), descriptor] });
  };
  for (const type of ["input", "cancel"]) input.addEventListener(type, finish, { capture: true, signal: done.signal });
}

/** For the runtime, which alone can learn a file's path. */
export function chosenFile(index: number): File | undefined {
  return chosenFiles[index];
}

/** After the listeners of keys.ts and pointer.ts, whose steps these take over. */
export function recordFields(): void {
  let before: Sent | undefined;
  const fresh = (): Sent | undefined => (latest() === before ? undefined : latest());
  on("keydown", () => {
    byKey = fresh()?.draft.verb === "press" ? fresh() : undefined;
    byPointer = undefined;
    before = latest();
  });
  on("pointerdown", () => {
    byPointer = fresh();
    byKey = undefined;
    before = latest();
  });
  on("beforeinput", (event, target) => {
    wasEmpty = textIn(target) === "";
    // Text from a menu or an input method is not the work of the last key.
    if (event.isComposing || /Paste|Drop|Replacement/.test(event.inputType)) byKey = undefined;
    if (isField(target) || target.matches("input")) return;
    // The field cannot be seen from here, so its keys may be those of a password.
    if (byKey) retract(byKey);
    addFailure("text was typed here into a closed shadow root, which cannot be recorded");
  });
  on("click", (_event, target) => {
    if (isBox(target)) beginToggle(target);
  });
  on("input", (_event, target) => {
    if (target instanceof HTMLSelectElement) recordChoice(target);
    else if (isBox(target)) endToggle(target);
    else if (!isFileInput(target) && isField(target)) recordText(target);
    before = latest();
  });
}
