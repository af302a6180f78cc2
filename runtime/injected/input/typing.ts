// Gets an element ready for keys.
import { nextChange, nextFrame, runsCallbacks } from "../activity";
import { isReadOnly } from "../aria/states";
import { boxOf, closest, contains, isFrame, isVisible, matches, parentOf, renderedText } from "../dom";
import { editorAround, isEditorInput, paste, selectedText } from "./editors";
import { forgetFilling, hasPassedOn, noteFilling } from "./filled";
import type { Point } from "./geometry";
import { guardKeys } from "./guard";
import { isAnimated, moving } from "./motion";
import { Obstacle, Refusal } from "../outcome";
import { reachablePoint, scrollForParent } from "./reach";
import { keepTrying, type Request } from "../request";
import { byCss } from "../locate/search";
import { describe } from "../locate/source";
import { requireEnabled, theOne } from "../locate/target";
import { planValue } from "./direct";
import { planChoices } from "./options";
import { hasTaken } from "./taken";
import { refOf } from "../locate/refs";
import { type PasswordField, passwordFieldOf } from "../secrets/fields";
import { controlOf, focusedElement } from "./controls";

export interface FieldRequest extends Request {
  blockedTimes?: number;
}

interface KeysRequest extends FieldRequest {
  purpose: "fill" | "type" | "press" | "focus";
  /** For `fill`. */
  text?: string;
  /** For `fill`: what the page makes of the keys is its affair. */
  keys?: boolean;
  /** A later key of the same step, whose field suggestions may cover by now. */
  isUnderWay?: boolean;
  /** A line break in `type`, which a page may take as a command. */
  isEnter?: boolean;
}

export interface Ready {
  point: Point;
  origin: string;
  /** "keys" if real input is to follow; "direct" if `apply` is. The last two take several moves, which the runtime makes. */
  next: "keys" | "direct" | "nothing" | "editor" | "dropdown";
}

const untypable = /^(button|checkbox|file|image|radio|reset|submit)$/;
const setDirectly = /^(color|date|datetime-local|month|range|time|week)$/;

function isTextField(element: Element): element is HTMLInputElement | HTMLTextAreaElement {
  return element instanceof HTMLTextAreaElement || (element instanceof HTMLInputElement && !untypable.test(element.type));
}

function isEditable(element: Element | null): boolean {
  return element instanceof HTMLElement && element.isContentEditable;
}

/** The field that `element` is, labels, or holds as its only one. */
export function fieldOf(element: Element): Element {
  const control = controlOf(element);
  if (isTextField(control) || isEditable(control) || isEditorInput(control)) return control;
  const inside = byCss([element], "input, textarea, [contenteditable], [role=textbox]");
  const fields = inside.filter((one) => (isTextField(one) || isEditable(one) || isEditorInput(one)) && isVisible(one));
  // An editor may keep a second, read-only field for input methods.
  const [only, ...others] = fields.length > 1 ? fields.filter((one) => !(isEditorInput(one) && isReadOnly(one))) : fields;
  return only && others.length === 0 ? only : control;
}

/** Keys go to the outermost editable element, whichever part of it holds the caret. */
function keyReceiver(field: Element): Element {
  return isEditable(field) ? (closest(field, (one) => !isEditable(parentOf(one)) || one === document.body) ?? field) : field;
}

/** A placeholder that a field's own widget draws over it: bare text, unlike a veil. */
function isDecoration(cover: Element, field: Element): boolean {
  const widget = closest(field, (one) => contains(one, cover));
  const isSmall = widget && widget !== document.body && boxOf(widget).height < 2.5 * boxOf(field).height;
  if (!isSmall || boxOf(cover).height >= 2.5 * boxOf(field).height || renderedText(cover) === "") return false;
  return closest(cover, (one) => one === widget || getComputedStyle(one).backgroundColor !== "rgba(0, 0, 0, 0)") === widget;
}

/** Keys are not aimed at the point, so a field is not watched for frames. */
export function approach(request: FieldRequest, field: Element): Point {
  requireEnabled(request, field);
  if (isAnimated(field)) throw moving(request.subject);
  if (request.blockedTimes !== undefined) scrollForParent(field, request.blockedTimes);
  return reachablePoint(request.subject, isEditorInput(field) ? editorAround(field) : field, { excuses: (cover) => isDecoration(cover, field) });
}

function takeFocus(request: Request, receiver: Element): void {
  if (contains(receiver, focusedElement()) && document.hasFocus()) return;
  if (receiver === document.body || receiver === document.documentElement) focus();
  if (receiver instanceof HTMLElement) HTMLElement.prototype.focus.call(receiver, { preventScroll: true });
  else if (receiver instanceof SVGElement) receiver.focus({ preventScroll: true });
  const holder = focusedElement();
  if (contains(receiver, holder)) return;
  const where = holder && holder !== document.body ? `; ${describe(holder)} has it` : "";
  throw new Obstacle(`${request.subject} does not take the focus${where}`);
}

function selectContents(field: Element, part: "all" | "end"): void {
  if (isTextField(field)) {
    field.select();
  } else if (isEditable(field)) {
    getSelection()?.selectAllChildren(field);
  } else {
    return;
  }
  // Unlike setSelectionRange, this works in e-mail and number fields too.
  if (part === "end") getSelection()?.collapseToEnd();
}

/** Masks place the caret a moment after the focus, which would leave the old value in. */
function keepSelected(field: Element): void {
  const isWhole = isTextField(field) ? field.value === "" || (field.selectionStart === 0 && field.selectionEnd === field.value.length) : !getSelection()?.isCollapsed || renderedText(field) === "";
  if (!isWhole) selectContents(field, "all");
}

/** Many a filter listens only for the release of a key, with which a person's typing or pasting ends. */
function releaseKey(field: Element, text: string): void {
  field.dispatchEvent(new KeyboardEvent("keyup", { key: /[\p{L}\p{N}]$/u.exec(text)?.[0] ?? "Unidentified", bubbles: true, composed: true }));
}

function checkFillable(request: Request, field: Element, text: string): void {
  const { subject } = request;
  if (!isTextField(field) && !isEditable(field) && !isEditorInput(field) && !(field instanceof HTMLSelectElement)) {
    const step = field instanceof HTMLInputElement ? { checkbox: "check", radio: "check", file: "upload" }[field.type] : matches(field, "[role=combobox], [role=listbox]") && "select";
    throw new Refusal("failure", `${subject} is ${describe(field)}, which takes no text`, step ? [`use \`${step}\` for it`] : []);
  }
  if (field instanceof HTMLInputElement && field.type === "number" && Number.isNaN(Number(text))) {
    throw new Refusal("failure", `${subject} takes only numbers`);
  }
}

/** For keys with no target. Where the focus is inside a frame, that frame has to be asked. */
export function focusedField(): { password: PasswordField } | { frame: string } {
  const element = focusedElement();
  return element && isFrame(element) ? { frame: refOf(element) } : { password: passwordFieldOf(element) };
}

/** For a step that failed before its field was ready. */
export function targetField(request: Request): { password: PasswordField } {
  return { password: passwordFieldOf(fieldOf(theOne(request, () => true))) };
}

let lastReady: { field: Element; ready: Ready; locator: string } | undefined;

/** The calendar or the suggestions of the field before may cover this one, until that loses the focus. */
function approachNext(request: FieldRequest, field: Element): Point {
  try {
    return approach(request, field);
  } catch (error) {
    const before = lastReady?.field;
    if (error instanceof Obstacle && before !== field && before instanceof HTMLInputElement && before === focusedElement()) before.blur();
    throw error;
  }
}

export async function prepareKeys(request: KeysRequest): Promise<Ready & { password: PasswordField }> {
  const { purpose, text = "" } = request;
  const entersText = purpose === "fill" || purpose === "type";
  let wasWritable = false;

  const { field, ready } = await keepTrying(request, () => {
    // The top document is asked first for a field in a frame too, and has its own field from an earlier step.
    const isSameStep = request.isUnderWay && lastReady?.locator === JSON.stringify(request.locator);
    const resumed = isSameStep && lastReady && isVisible(lastReady.field) ? lastReady : undefined;
    const found = resumed?.field ?? (entersText ? fieldOf : controlOf)(theOne(request));
    if (purpose === "fill") checkFillable(request, found, text);
    if (resumed) requireEnabled(request, found);
    const point = resumed?.ready.point ?? approachNext(request, found);
    // Some fields are read-only until they have the focus, to keep autofill out.
    if (!isReadOnly(found)) wasWritable = true;

    const hadFocus = contains(keyReceiver(found), focusedElement());
    takeFocus(request, keyReceiver(found));
    if (entersText && isReadOnly(found)) throw new Obstacle(`${request.subject} ${wasWritable ? "became read-only as it took the focus" : "is read-only"}`, () => ["if it opens a calendar or a list, click it and then the choice"]);
    let next: Ready["next"] = purpose === "focus" ? "nothing" : "keys";
    if (purpose === "fill" && found instanceof HTMLInputElement && setDirectly.test(found.type)) {
      planValue(request, found, text);
      next = "direct";
    } else if (purpose === "fill" && found instanceof HTMLSelectElement) {
      planChoices(request, found, [text]);
      next = "direct";
    } else if (purpose === "fill" && isEditorInput(found)) {
      next = "editor";
    } else if (purpose === "fill") {
      selectContents(found, "all");
    } else if (entersText && !hadFocus) {
      selectContents(found, "end");
    }
    return { field: found, ready: { point, origin, next } };
  });

  // Editors keep a selection of their own, which follows the real one a moment later.
  if (isEditable(field) && !request.isUnderWay && runsCallbacks()) await nextFrame();
  const filling = { onArrival: keepSelected.bind(null, field), onInserted: releaseKey.bind(null, field, text), isTaken: () => hasTaken(field, text) };
  if (ready.next === "keys") guardKeys(keyReceiver(field), entersText && !request.isEnter, purpose === "fill" ? filling : undefined);
  if (purpose === "fill" && !request.keys && (ready.next === "keys" || (ready.next === "direct" && field instanceof HTMLInputElement))) noteFilling(field, text, request.subject);
  lastReady = { field, ready, locator: JSON.stringify(request.locator) };
  return { ...ready, password: purpose === "focus" ? null : passwordFieldOf(field) };
}

function filledField(): Element {
  if (!lastReady) throw new Refusal("failure", "the page went away during the step");
  return lastReady.field;
}

export function pasteIntoEditor({ text }: { text: string }): Promise<boolean> {
  return paste(filledField(), text);
}

/** With all of its text selected. */
export async function editorHolds({ text }: { text: string }): Promise<boolean> {
  const plain = (one: string): string => one.replaceAll("\r\n", "\n").trimEnd();
  return plain(await selectedText(filledField())) === plain(text);
}

/** Gives a field that draws its value late a moment to do so. `maxLength` is there if that has cut the text. */
export async function awaitTaken({ text, ms }: { text: string; ms: number }): Promise<{ isTaken: boolean; maxLength?: number }> {
  const field = lastReady?.field;
  if (!field) return { isTaken: true };
  const isCut = isTextField(field) && field.maxLength >= 0 && text.length > field.maxLength && text.startsWith(field.value) && field.value !== "";
  const end = performance.now() + ms;
  while (!hasTaken(field, text)) {
    const isPassedOn = hasPassedOn(field, text);
    if (isPassedOn || performance.now() >= end || !runsCallbacks()) {
      forgetFilling(field);
      return { isTaken: isPassedOn, maxLength: isCut ? field.maxLength : undefined };
    }
    await nextChange(20);
  }
  return { isTaken: true };
}
