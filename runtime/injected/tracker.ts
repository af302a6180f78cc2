// Keeps track of the work that a page has put off: timers, frames, messages and replies. It alone runs in the page's
// own world, since no other can see a timer. So it takes what it needs at the start, before a page can replace it.
import { ASK, COLLECT, horizons, INPUT } from "./jobs";

declare const scheduler: { postTask(task: () => void, options: { priority: string }): Promise<void> } | undefined;

type Native = (...args: unknown[]) => unknown;

interface Job {
  /** The same for each round of a loop. */
  key: string;
  delay: number;
  due: number;
  /** How many jobs led to it. From `deepest` on it is the page's own business, such as a clock or a poll. */
  depth: number;
  /** How many inputs came before it. With none, it belongs to the load. */
  step: number;
  isInterval?: boolean;
  /** A frame is never drawn in a document that is out of sight. */
  expires?: number;
}

const deepest = 5;
/** Work that is put off later than this after an input or the load does not belong to it. */
const aftermathMs = 5000;
/** A job that keeps coming back is a loop once it has taken this long, with each round counted as 100 ms or more. */
const loopMs = 400;

const { apply } = Reflect;
const { clz32, max } = Math;
const now = performance.now.bind(performance);
const later = setTimeout.bind(window);
// eslint-disable-next-line @typescript-eslint/unbound-method
const [sourceOf, listen] = [Function.prototype.toString, EventTarget.prototype.addEventListener];
const whenIdle = typeof scheduler === "undefined" ? undefined : scheduler.postTask.bind(scheduler);

function table<Item>(): Record<string, Item | undefined> {
  return { __proto__: null } as unknown as Record<string, Item>;
}

const pending = table<Job>();
let rounds = table<number>();
let running: Job | undefined;
let step = 0;
let causeAt = Infinity;
let hasWorked = false;

function plan(name: string, delay: number): Job {
  const key = `${name}:${String(clz32(delay))}`;
  // eslint-disable-next-line @typescript-eslint/no-deprecated
  const answersInput = !running && window.event?.isTrusted === true && window.event instanceof UIEvent;
  if (answersInput) rounds[key] = 0;
  const isLoop = (rounds[key] ?? 0) * max(delay, 100) >= loopMs;
  const depth = isLoop || now() - causeAt > aftermathMs ? deepest : (running?.depth ?? -1) + 1;
  return { key, delay, due: now() + delay, depth, step };
}

function forget(id: string): void {
  // eslint-disable-next-line @typescript-eslint/no-dynamic-delete
  delete pending[id];
}

function finish(job: Job): void {
  if (job.depth >= deepest) return;
  hasWorked = true;
  if (job.step === step) rounds[job.key] = (rounds[job.key] ?? 0) + 1;
}

function run(job: Job, callback: () => unknown): unknown {
  const outer = running;
  finish(job);
  running = job;
  try {
    return callback();
  } finally {
    running = outer;
    // For the later ticks of an interval.
    job.depth = deepest;
  }
}

/** A proxy has the name and the length of what it stands for, and no source to show. */
function wrap(owner: object | undefined, name: string, call: (native: Native, self: unknown, args: unknown[]) => unknown): void {
  const methods = owner as Record<string, Native | undefined> | undefined;
  if (methods?.[name]) methods[name] = new Proxy(methods[name], { apply: call });
}

function trackCallbacks(name: string, kind: "timer" | "frame", isInterval = false): void {
  wrap(window, name, (native, self, args) => {
    const callback = args[0];
    if (typeof callback !== "function") return apply(native, self, args);
    const given = kind === "timer" && (typeof args[1] === "number" || typeof args[1] === "string") ? +args[1] : 0;
    const job = plan(`${kind}${String(apply(sourceOf, callback, []).length)}`, given > 0 ? given : 0);
    job.isInterval = isInterval;
    if (kind === "frame") job.expires = job.due + 250;
    let id = "";
    args[0] = function (this: unknown, ...passed: unknown[]): unknown {
      if (!isInterval) forget(id);
      return run(job, () => apply(callback, this, passed));
    };
    const handle = apply(native, self, args);
    id = `${kind}${String(handle)}`;
    pending[id] = job;
    return handle;
  });
}

function trackCancelling(name: string, kind: "timer" | "frame"): void {
  wrap(window, name, (native, self, args) => {
    if (typeof args[0] === "number") forget(`${kind}${String(args[0])}`);
    return apply(native, self, args);
  });
}

/** One job for all calls of a method that are open at a time. `awaitEnd` calls back when it is done. */
function trackSending(owner: object | undefined, name: string, id: string, delay: number, awaitEnd: (self: unknown, end: () => void) => void): void {
  wrap(owner, name, (native, self, args) => {
    const result = apply(native, self, args);
    const job = pending[id] ? undefined : plan(id, delay);
    if (!job || job.depth >= deepest) return result;
    pending[id] = job;
    const end = (): void => {
      if (pending[id] !== job) return;
      forget(id);
      finish(job);
    };
    later(end, horizons.ofStep);
    awaitEnd(self, end);
    return result;
  });
}

function isAwaited(job: Job, horizon: number): boolean {
  // Past the usual horizons, the question is whether anything is still to come, as at the end of a countdown.
  const isFar = horizon > horizons.ofList;
  if (isFar && job.isInterval) return job.step > 0 && job.delay <= horizons.ofStep;
  if (job.depth >= deepest || now() > (job.expires ?? Infinity)) return false;
  if (isFar) return job.due - now() <= horizon;
  return job.step === 0 ? job.delay <= horizons.ofLoad && !job.isInterval : job.delay <= horizon;
}

function hasPending(horizon: number): boolean {
  for (const id in pending) {
    const job = pending[id];
    if (job && isAwaited(job, horizon)) return true;
  }
  return false;
}

/** Only the loops that are going on are still known as such. */
function noteInput(): void {
  const kept = table<number>();
  for (const id in pending) {
    const job = pending[id];
    if (job) kept[job.key] = rounds[job.key];
  }
  rounds = kept;
  step++;
  causeAt = now();
}

function answer(event: Event): void {
  const isBusy = hasWorked || hasPending((event as CustomEvent<number>).detail);
  if (event.type === COLLECT) hasWorked = false;
  if (isBusy) event.preventDefault();
}

function awaitMessage(source: unknown, end: () => void): void {
  apply(listen, source, ["message", end, { once: true }]);
}

const kinds = globalThis as unknown as Record<string, { prototype: object } | undefined>;

trackCallbacks("setTimeout", "timer");
// RxJS debounces with an interval, which it clears at the first tick.
trackCallbacks("setInterval", "timer", true);
trackCallbacks("requestAnimationFrame", "frame");
trackCancelling("clearTimeout", "timer");
trackCancelling("clearInterval", "timer");
trackCancelling("cancelAnimationFrame", "frame");
trackSending(kinds.WebSocket?.prototype, "send", "socket", horizons.ofLoad, awaitMessage);
trackSending(kinds.Worker?.prototype, "postMessage", "worker", horizons.ofLoad, awaitMessage);
// React renders in slices, with a message to itself between each two.
trackSending(kinds.MessagePort?.prototype, "postMessage", "port", 0, (_, end) => void whenIdle?.(end, { priority: "background" }));

addEventListener("DOMContentLoaded", () => (causeAt = now()));
if (typeof performance.addEventListener === "function") {
  performance.addEventListener(INPUT, noteInput);
  performance.addEventListener(ASK, answer);
  performance.addEventListener(COLLECT, answer);
}
