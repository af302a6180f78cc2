// A clock that a test can set, pause and advance. It runs in the page's own world, after tracker.ts and before the page.
import { type Change, DONE, type Order, ORDER, type Outcome } from "./orders";
import { takeOverReadings } from "./readings";
import { adopt, approach, hold, isHeld, isNews, moveTo, trueTicks } from "./time";
import { armAll, disarmAll, dueBy, fireNow, takeOverTimers } from "./timers";

declare const scheduler: { postTask(task: () => void, options: { priority: string }): Promise<void> } | undefined;

const later = setTimeout.bind(window);
const postTask = typeof scheduler === "undefined" ? undefined : scheduler.postTask.bind(scheduler);
const { parse } = JSON;

/** How many navigations to another document have begun. */
let departures = 0;
/** Where the change that a navigation has interrupted was going. */
let interrupted: { serial: number; goal: number } | undefined;

function noteDeparture(event: Event): void {
  if (!(event as Event & { destination: { sameDocument: boolean } }).destination.sameDocument) departures++;
}

/** Lets promises settle and React render, which may set the next timer. */
function otherTasks(): Promise<void> {
  return postTask?.(() => undefined, { priority: "background" }) ?? new Promise((resolve) => later(resolve));
}

async function fireUntil(goal: number, { jumps, withinMs = 0 }: Change): Promise<Outcome> {
  const [end, departuresBefore] = [trueTicks() + withinMs, departures];
  const overdue = jumps ? dueBy(goal) : undefined;
  if (jumps) moveTo(goal);
  for (;;) {
    const id = (overdue ?? dueBy(goal)).shift();
    if (id === undefined) return "done";
    if (trueTicks() > end) return "late";
    fireNow(id);
    await otherTasks();
    if (departures > departuresBefore) return "leaving";
  }
}

function stop(): void {
  if (!isHeld()) disarmAll();
  hold();
}

async function obey(order: Order): Promise<Outcome> {
  if (order === "hold") {
    stop();
  } else if (isNews(order.setting)) {
    stop();
    const { serial } = order.setting;
    const goal = interrupted?.serial === serial ? interrupted.goal : approach(order.setting, order.by ?? 0);
    // With no timers to fire this does not wait, so a new document has its time before its first script.
    const outcome = order.by === undefined ? "done" : await fireUntil(goal, order);
    if (outcome === "leaving") {
      interrupted = { serial, goal };
      return outcome;
    }
    moveTo(goal);
    adopt(order.setting);
    if (!isHeld()) armAll();
    return outcome;
  }
  return "done";
}

function hear(event: Event): void {
  event.preventDefault();
  void obey(parse((event as CustomEvent<string>).detail) as Order).then((detail) => performance.dispatchEvent(new CustomEvent(DONE, { detail })));
}

// A document's first setting is given through this, since no listener is called in a popup that has yet to start.
// It also keeps a document that gets this file twice to one clock.
const handle = Symbol.for(ORDER);

if (!(handle in performance)) {
  Object.defineProperty(performance, handle, { value: obey });
  takeOverReadings();
  takeOverTimers();
  performance.addEventListener(ORDER, hear);
  (globalThis as { navigation?: EventTarget }).navigation?.addEventListener("navigate", noteDeparture);
}
