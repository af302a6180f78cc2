// A clock that a test can set, pause and advance. It runs in the page's own world, after tracker.ts and before the page.
import { type Change, DONE, type Order, ORDER } from "./orders";
import { takeOverReadings } from "./readings";
import { adopt, approach, hold, isHeld, isNews, moveTo, trueTicks } from "./time";
import { armAll, disarmAll, dueBy, fireNow, takeOverTimers } from "./timers";

declare const scheduler: { postTask(task: () => void, options: { priority: string }): Promise<void> } | undefined;

const later = setTimeout.bind(window);
const postTask = typeof scheduler === "undefined" ? undefined : scheduler.postTask.bind(scheduler);
const { parse } = JSON;

/** Lets promises settle and React render, which may set the next timer. */
function otherTasks(): Promise<void> {
  return postTask?.(() => undefined, { priority: "background" }) ?? new Promise((resolve) => later(resolve));
}

/** False if the time ran out. */
async function fireUntil(goal: number, { jumps, withinMs = 0 }: Change): Promise<boolean> {
  const end = trueTicks() + withinMs;
  const overdue = jumps ? dueBy(goal) : undefined;
  if (jumps) moveTo(goal);
  for (;;) {
    const id = (overdue ?? dueBy(goal)).shift();
    if (id === undefined) return true;
    if (trueTicks() > end) return false;
    fireNow(id);
    await otherTasks();
  }
}

function stop(): void {
  if (!isHeld()) disarmAll();
  hold();
}

async function obey(order: Order): Promise<boolean> {
  if (order === "hold") {
    stop();
  } else if (isNews(order.setting)) {
    stop();
    const goal = approach(order.setting, order.by ?? 0);
    // With no timers to fire this does not wait, so a new document has its time before its first script.
    const isDone = order.by === undefined || (await fireUntil(goal, order));
    moveTo(goal);
    adopt(order.setting);
    if (!isHeld()) armAll();
    return isDone;
  }
  return true;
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
}
