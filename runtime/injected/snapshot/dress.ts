// Readies a document for a screenshot or a PDF, and puts it back afterwards.
import { boxOf } from "../dom";
import { elementOf } from "../locate/refs";

const SHEET_STYLE =
  "all:initial;position:fixed;inset:0;pointer-events:none;z-index:2147483647;font:bold 11px/13px sans-serif;color:#fff";
const COLOURS = ["#c00", "#05c", "#070", "#80b", "#a40"];

export const BLANK = { opacity: 0, clipPath: "inset(50%)" };

let undo: (() => void)[] = [];

function markOf(element: Element, ref: string, colour: string): HTMLElement | null {
  const { left, top, width, height, bottom } = boxOf(element);
  if (bottom < 0 || top > innerHeight) return null;
  const px = (length: number): string => `${String(length)}px`;
  const outline = document.createElement("div");
  outline.style.cssText = `position:absolute;outline:1px solid ${colour}`;
  Object.assign(outline.style, { left: px(left), top: px(top), width: px(width), height: px(height) });
  const tag = outline.appendChild(document.createElement("div"));
  tag.style.cssText = `position:absolute;padding:0 2px;background:${colour};top:${top < 13 ? "0" : "-13px"}`;
  tag.textContent = ref;
  return outline;
}

function drawMarks(refs: string[]): void {
  const sheet = document.createElement("div");
  sheet.style.cssText = SHEET_STYLE;
  const inside = sheet.attachShadow({ mode: "closed" });
  refs.forEach((ref, index) => {
    const element = elementOf(ref);
    const mark = element && markOf(element, ref, COLOURS[index % COLOURS.length] ?? "");
    if (mark) inside.append(mark);
  });
  document.documentElement.append(sheet);
  // As a popover it is drawn above modal dialogs too.
  sheet.setAttribute("popover", "manual");
  (sheet as HTMLElement & { showPopover(): void }).showPopover();
  undo.push(() => {
    sheet.remove();
  });
}

interface Outfit {
  blank?: string[];
  mark?: string[];
  isForPrint?: boolean;
  title?: string;
}

function hide(element: Element, isForPrint: boolean): void {
  // A PDF keeps the text and the links of what is only transparent.
  const hidden = { ...BLANK, ...(isForPrint ? { visibility: "hidden" } : {}) };
  const focused = document.activeElement;
  // An animation changes no attribute, and moves with its element.
  const animation = Element.prototype.animate.call(element, [hidden, hidden], { fill: "both" });
  undo.push(() => {
    animation.cancel();
    if (isForPrint && focused instanceof HTMLElement && document.activeElement !== focused) focused.focus({ preventScroll: true });
  });
}

function retitle(title: string): void {
  const before = document.title;
  document.title = title;
  undo.push(() => (document.title = before));
}

/** Blanks and marks those of the references that are in this document. With none, it only undoes the last call. */
export function dress(_target: unknown, { blank = [], mark = [], isForPrint = false, title }: Outfit): null {
  for (const restore of undo) restore();
  undo = [];
  for (const element of blank.map(elementOf)) {
    if (element) hide(element, isForPrint);
  }
  if (mark.length > 0) drawMarks(mark);
  if (title !== undefined) retitle(title);
  return null;
}
