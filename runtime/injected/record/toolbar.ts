// The bar in the corner of the window, and pointing at what to check. The page sees none of this input.
import { boxOf } from "../dom";
import { checkedBy, recordCheck } from "./checks";
import { on, tell } from "./steps";

export interface Status {
  steps: number;
  isChecking: boolean;
}

const MOUSE_EVENTS = ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "auxclick", "dblclick", "contextmenu"] as const;

// Styles are set one by one, which no content security policy forbids.
function part(style: string, text = ""): HTMLElement {
  const element = document.createElement("div");
  element.style.cssText = style;
  element.textContent = text;
  return element;
}

const BUTTON = "padding:6px 12px;border-radius:6px;cursor:pointer;background:#3f3f46";
const host = document.createElement("hag-recorder");
const outline = part("position:fixed;display:none;outline:2px solid #2563eb;background:#2563eb22");
const bar = part(
  "position:fixed;right:20px;bottom:16px;display:flex;gap:6px;align-items:center;padding:6px;border-radius:10px;pointer-events:auto;" +
    "user-select:none;white-space:nowrap;font:13px/16px system-ui,sans-serif;color:#fff;background:#18181b;box-shadow:0 0 0 1px #fff6,0 2px 10px #0006",
);
const label = part("padding-right:6px;cursor:pointer");
const checkButton = part(BUTTON, "Check (F8)");
const finishButton = part(BUTTON, "Finish");

let status: Status = { steps: 0, isChecking: false };
let isSwallowing = false;

export function show(next: Status): void {
  status = next;
  label.textContent = status.isChecking ? "Click what to check" : `Recording: ${String(status.steps)} ${status.steps === 1 ? "step" : "steps"}`;
  checkButton.style.background = status.isChecking ? "#2563eb" : "#3f3f46";
  if (!status.isChecking) outline.style.display = "none";
  if (!document.querySelector("body,frameset") || !(window === top || status.isChecking)) return;
  if (host.parentNode !== document.documentElement) document.documentElement.append(host);
  // The top layer is in the order of arrival, and the page may have opened a dialog since.
  host.togglePopover(false);
  host.togglePopover(true);
}

function setChecking(isChecking: boolean): void {
  show({ ...status, isChecking });
  tell({ type: "checking", isChecking });
}

// By position, since under a modal dialog the bar is never an event's target.
function isOver(element: Element, { clientX, clientY }: MouseEvent): boolean {
  const box = boxOf(element);
  return box.width > 0 && clientX >= box.left && clientX < box.right && clientY >= box.top && clientY < box.bottom;
}

function onPress(event: MouseEvent, hit: Element): void {
  isSwallowing = status.isChecking || isOver(bar, event);
  if (isOver(checkButton, event)) setChecking(!status.isChecking);
  else if (isOver(finishButton, event)) tell({ type: "finish" });
  else if (isOver(bar, event)) [bar.style.left, bar.style.right] = bar.style.left ? ["", "20px"] : ["20px", ""];
  else if (status.isChecking) {
    recordCheck(checkedBy(hit));
    setChecking(false);
  }
}

function swallow(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** Before the recorder's other listeners, which must not see this input either. */
export function addToolbar(): void {
  host.popover = "manual";
  host.style.cssText = "all:initial;position:fixed;width:0;height:0;pointer-events:none";
  label.title = "Click to move this bar";
  bar.append(part("width:10px;height:10px;margin-left:6px;border-radius:50%;background:#ef4444"), label, checkButton, finishButton);
  host.attachShadow({ mode: "closed" }).append(outline, ...(window === top ? [bar] : []));

  for (const type of MOUSE_EVENTS) {
    on(type, (event, hit) => {
      if (type === "pointerdown") onPress(event, hit);
      if (isSwallowing) swallow(event);
    });
  }
  on("pointermove", (event, hit) => {
    if (!status.isChecking) return;
    const { left, top, width, height } = boxOf(checkedBy(hit));
    const box = Object.entries({ left, top, width, height }).map(([side, size]) => [side, `${String(size)}px`] as const);
    Object.assign(outline.style, Object.fromEntries(box), { display: isOver(bar, event) ? "none" : "block" });
  });
  on("keydown", (event) => {
    isSwallowing = false;
    if (event.key !== "F8" && !(event.key === "Escape" && status.isChecking)) return;
    swallow(event);
    setChecking(!status.isChecking);
  });
  addEventListener("DOMContentLoaded", () => {
    show(status);
  });
}
