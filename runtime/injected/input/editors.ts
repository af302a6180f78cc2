// Code editors, such as Monaco and Ace, which draw their text themselves and take keys through a hidden field.
import { delay, nextFrame } from "../activity";
import { boxOf, closest, parentOf } from "../dom";

interface EditContext extends EventTarget {
  text: string;
  updateText(start: number, end: number, text: string): void;
  updateSelection(start: number, end: number): void;
}

declare const TextUpdateEvent: new (type: string, details: object) => Event;

function contextOf(element: Element): EditContext | null | undefined {
  return (element as { editContext?: EditContext | null }).editContext;
}

function isTiny(element: Element): boolean {
  const { width, height } = boxOf(element);
  return width < 5 || height < 5;
}

function isTucked(element: Element): boolean {
  const { opacity, zIndex } = getComputedStyle(element);
  const parent = parentOf(element);
  return isTiny(element) || opacity === "0" || Number(zIndex) < 0 || (parent !== null && isTiny(parent) && getComputedStyle(parent).overflow === "hidden");
}

export function isEditorInput(element: Element): boolean {
  return Boolean(contextOf(element)) || (element instanceof HTMLTextAreaElement && isTucked(element));
}

/** What a person sees of the editor. */
export function editorAround(input: Element): Element {
  return isTucked(input) ? (closest(parentOf(input), (one) => !isTiny(one)) ?? input) : input;
}

/** An event of our own leaves the person's clipboard alone. */
function sendClipboard(input: Element, type: "copy" | "paste", text?: string): { isHandled: boolean; text: string | null } {
  const clipboardData = new DataTransfer();
  if (text !== undefined) clipboardData.setData("text/plain", text);
  const isHandled = !input.dispatchEvent(new ClipboardEvent(type, { clipboardData, bubbles: true, cancelable: true, composed: true }));
  return { isHandled, text: clipboardData.types.includes("text/plain") ? clipboardData.getData("text/plain") : null };
}

/** Replaces the selection. Unlike typed text, a paste gets no brackets or indents added. False if the editor takes none. */
export async function paste(input: Element, text: string): Promise<boolean> {
  await nextFrame();
  if (text !== "" && sendClipboard(input, "paste", text).isHandled) return true;
  const context = contextOf(input);
  if (!context) return false;
  // Text that the browser inserts here comes with no event that the guard could check.
  const replaced = { updateRangeStart: 0, updateRangeEnd: context.text.length };
  context.updateText(0, context.text.length, text);
  context.updateSelection(text.length, text.length);
  context.dispatchEvent(new TextUpdateEvent("textupdate", { ...replaced, text, selectionStart: text.length, selectionEnd: text.length }));
  return true;
}

/** All of the text, once all of it is selected. */
export async function selectedText(input: Element): Promise<string> {
  await delay(0);
  await nextFrame();
  return sendClipboard(input, "copy").text ?? contextOf(input)?.text ?? (input as HTMLTextAreaElement).value;
}
