// The page's timers and animation frames. While the clock runs, each is also set with the browser, by way of tracker.ts.
// While it stands none is, so the tracker has nothing to wait for or to end early.
import { type Native, type Relayed, wrap } from "../natives";
import { isHeld, moveTo, ticks, ticksAt } from "./time";

interface Timer {
  id: number;
  kind: "timeout" | "interval" | "frame";
  callback: Native;
  args: unknown[];
  delay: number;
  due: number;
  /** How many timers have set one another to get here. */
  nesting: number;
  disarm?: () => void;
}

const frameMs = 16;
const { apply } = Reflect;
const { floor, max } = Math;
const report = reportError.bind(window);
const browser = {
  timeout: setTimeout.bind(window),
  interval: setInterval.bind(window),
  clear: clearTimeout.bind(window),
  frame: requestAnimationFrame.bind(window),
  cancelFrame: cancelAnimationFrame.bind(window),
};

const timers = new Map<unknown, Timer>();
/** Clear of the browser's own, which an earlier script may hold. */
let lastId = 2 ** 30;
let nesting = 0;

/** As HTML has it. Without this, a timer that sets itself again at once would stop time. */
function clamped({ delay, nesting: depth }: Timer): number {
  return depth > 5 ? max(delay, 4) : delay;
}

function fire(timer: Timer, frameTime: number): void {
  nesting = timer.nesting++;
  if (timer.kind === "interval") timer.due = ticks() + clamped(timer);
  else timers.delete(timer.id);
  try {
    apply(timer.callback, window, timer.kind === "frame" ? [frameTime] : timer.args);
  } catch (error) {
    report(error);
  } finally {
    nesting = 0;
  }
}

function arm(timer: Timer, wait: number): void {
  const isRest = timer.kind === "interval" && wait !== timer.delay;
  const relay: Relayed & ((time?: number) => void) = (time = 0) => {
    if (isRest) arm(timer, timer.delay);
    fire(timer, ticksAt(time));
  };
  relay.hagCallback = timer.callback;
  relay.hagIsResumed = timer.disarm !== undefined;
  const handle = timer.kind === "frame" ? browser.frame(relay) : browser[isRest ? "timeout" : timer.kind](relay, wait);
  timer.disarm = () => {
    browser[timer.kind === "frame" ? "cancelFrame" : "clear"](handle);
  };
}

function add(kind: Timer["kind"], callback: Native, delay: number, args: unknown[]): number {
  const timer: Timer = { id: ++lastId, kind, callback, args, delay, due: 0, nesting: nesting + 1 };
  timer.due = kind === "frame" ? (floor(ticks() / frameMs) + 1) * frameMs : ticks() + clamped(timer);
  timers.set(timer.id, timer);
  if (!isHeld()) arm(timer, delay);
  return timer.id;
}

export function disarmAll(): void {
  for (const timer of timers.values()) timer.disarm?.();
}

export function armAll(): void {
  for (const timer of timers.values()) arm(timer, max(0, Math.ceil(timer.due - ticks())));
}

/** Those that are due by then, in the order in which they fire. */
export function dueBy(goal: number): number[] {
  return [...timers.values()].filter(({ due }) => due <= goal).sort((a, b) => a.due - b.due).map(({ id }) => id);
}

/** At its own time, if that is still to come. */
export function fireNow(id: number): void {
  const timer = timers.get(id);
  if (!timer) return;
  moveTo(timer.due);
  fire(timer, ticks());
}

function takeOverSetting(name: string, kind: "timeout" | "interval"): void {
  wrap(window, name, (_native, _self, [handler, delay, ...args]) => {
    const callback = typeof handler === "function" ? (handler as Native) : (): unknown => (0, eval)(String(handler));
    return add(kind, callback, max(0, Number(delay) | 0), args);
  });
}

function takeOverClearing(name: string, clearsFrames: boolean): void {
  wrap(window, name, (native, self, args) => {
    const timer = timers.get(Number(args[0]));
    if (!timer || (timer.kind === "frame") !== clearsFrames) return apply(native, self, args);
    timers.delete(timer.id);
    timer.disarm?.();
    return undefined;
  });
}

/** Postpones what the browser would, with no callback that the page could clear. */
function takeOverDelays(): void {
  wrap(AbortSignal, "timeout", (native, self, args) => {
    if (typeof args[0] !== "number" || !(args[0] >= 0 && args[0] < 2 ** 31)) return apply(native, self, args);
    const control = new AbortController();
    const expire = (): void => {
      control.abort(new DOMException("signal timed out", "TimeoutError"));
    };
    add("timeout", expire, floor(args[0]), []);
    return control.signal;
  });
  wrap((globalThis as { Scheduler?: { prototype: object } }).Scheduler?.prototype, "postTask", (native, self, args) => {
    const { delay = 0, ...options } = (args[1] ?? {}) as { delay?: number };
    if (!(delay > 0)) return apply(native, self, args);
    return new Promise((resolve) => add("timeout", resolve, floor(delay), [])).then(() => apply(native, self, [args[0], options]));
  });
}

export function takeOverTimers(): void {
  takeOverSetting("setTimeout", "timeout");
  takeOverSetting("setInterval", "interval");
  wrap(window, "requestAnimationFrame", (native, self, args) => (typeof args[0] === "function" ? add("frame", args[0] as Native, 0, []) : apply(native, self, args)));
  takeOverClearing("clearTimeout", false);
  takeOverClearing("clearInterval", false);
  takeOverClearing("cancelAnimationFrame", true);
  takeOverDelays();
}
