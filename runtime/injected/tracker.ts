// Keeps track of the work that a page has put off: timers, frames, messages and replies. It runs in the page's
// own world, since no other can see a timer. So it takes what it needs at the start, before a page can replace it.
import { ASK, ASK_ACTED, ASK_ANY, ASK_TYPED, COLLECT, horizons, HURRY, INPUT, PROLONG } from "./jobs";
import { type Relayed, wrap } from "./natives";

declare const scheduler: { postTask(task: () => void, options: { priority: string }): Promise<void> } | undefined;

interface Job {
  /** The same for each use of one callback. */
  name: string;
  /** The same for each round of a loop. */
  key: string;
  delay: number;
  due: number;
  /** How often a callback has set itself again to get here. From `deepest` on it is the page's own business, such as a clock or a poll. */
  depth: number;
  /** How many inputs came before it. With none, it belongs to the load. */
  step: number;
  /** The input that it is the direct answer to, as a debounce is. It is the question that the job counts for. */
  cause?: typeof ASK_TYPED | typeof ASK_ACTED;
  isInterval?: boolean;
  /** A frame is never drawn in a document that is out of sight. */
  expires?: number;
  /** Only a timer that is surely a debounce has this. Any other may depend on the time that has passed. */
  endEarly?: () => void;
  isHurried?: boolean;
}

const deepest = 5;
/** Work that is put off later than this after an input or the load does not belong to it. */
const aftermathMs = 5000;
/** A job that keeps coming back is a loop once it has taken this long, with each round counted as two frames or more. */
const loopMs = 400;
/** How its source begins, minified or not: `function timerExpired() { var time = now(); if (shouldInvoke(time)) return trailingEdge(time)`. */
const lodashTimer = /^function [\w$]+\(\)\s*\{\s*var ([\w$]+)\s*=\s*[\w$]+\(\);\s*if\s*\([\w$]+\(\1\)\)[\s{]*return [\w$]+\(\1\)/;

const { apply, set } = Reflect;
const { ceil, clz32, max } = Math;
const now = performance.now.bind(performance);
const later = setTimeout.bind(window);
const cancel = clearTimeout.bind(window);
// eslint-disable-next-line @typescript-eslint/unbound-method
const [sourceOf, listen, exec] = [Function.prototype.toString, EventTarget.prototype.addEventListener, RegExp.prototype.exec];
const whenIdle = typeof scheduler === "undefined" ? undefined : scheduler.postTask.bind(scheduler);

function table<Item>(): Record<string, Item | undefined> {
  return { __proto__: null } as unknown as Record<string, Item>;
}

const actions = table<true>();
for (const type of "input change submit click dblclick keydown keyup mousedown mouseup pointerdown pointerup".split(" ")) actions[type] = true;

const pending = table<Job>();
let rounds = table<number>();
/** The keys of timers that a moving pointer sets. They measure idleness, and waiting for one would set it off. */
const idleTimers = table<true>();
let running: Job | undefined;
// A page with no <script> gets its own world only when a handler such as `onclick` first runs, after the input was announced.
let step = document.readyState === "loading" ? 0 : 1;
let causeAt = Infinity;
let hasWorked = false;
/** The event in answer to which the page has cleared a timer, and not yet set another. */
let clearedIn: Event | undefined;

function currentEvent(): Event | undefined {
  // eslint-disable-next-line @typescript-eslint/no-deprecated
  return window.event;
}

function causeOf(event: Event | undefined): Job["cause"] {
  if (!event) return undefined;
  const { type, key, inputType, target } = event as Partial<KeyboardEvent & InputEvent>;
  // React runs its effects in answer to a message to itself.
  if (type === "message") return target && "start" in target ? pending.port?.cause : undefined;
  if (inputType !== undefined || key?.length === 1 || key === "Backspace" || key === "Delete") return ASK_TYPED;
  return (type ?? "") in actions ? ASK_ACTED : undefined;
}

function plan(name: string, delay: number): Job {
  const key = `${name}:${String(clz32(delay))}`;
  const event = currentEvent();
  const answersInput = !running && event?.isTrusted === true && event instanceof UIEvent;
  if (answersInput) rounds[key] = 0;
  if (event?.type === "mousemove" || event?.type === "pointermove") idleTimers[key] = true;
  const isLoop = (rounds[key] ?? 0) * max(delay, 32) >= loopMs;
  const depth = isLoop || now() - causeAt > aftermathMs ? deepest : (running?.depth ?? 0) + (running?.name === name ? 1 : 0);
  // A debounce may set itself again for the rest of its time.
  const inherits = running && (running.delay <= 100 || (running.name === name && delay < running.delay));
  const cause = step === 0 || idleTimers[key] ? undefined : running ? (inherits ? running.cause : undefined) : causeOf(event);
  return { name, key, delay, due: now() + delay, depth, step, cause };
}

function forget(id: string): void {
  // eslint-disable-next-line @typescript-eslint/no-dynamic-delete
  delete pending[id];
}

function finish(job: Job): void {
  if (job.depth >= deepest) return;
  hasWorked = true;
  if (job.step === step && !job.isHurried) rounds[job.key] = (rounds[job.key] ?? 0) + 1;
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

/** For lodash's debounce, which begins by asking whether its time is up. That one reading of the clock says so. */
function fireAsIfDue(job: Job, fire: () => void): void {
  const clock = Date.now;
  const restore = (): boolean => set(Date, "now", clock);
  const once = (): number => {
    restore();
    return clock() + ceil(job.due - now()) + 2;
  };
  set(Date, "now", once);
  try {
    fire();
  } finally {
    if (Date.now === once) restore();
  }
}

/** A debounce is lodash's, or takes the place of a timer that has just been cleared. */
function earlyEnd(job: Job, source: string, fire: () => void): Job["endEarly"] {
  if (apply(exec, lodashTimer, [source])) {
    return () => {
      fireAsIfDue(job, fire);
    };
  }
  return clearedIn === currentEvent() ? fire : undefined;
}

function trackCallbacks(name: string, kind: "timer" | "frame", isInterval = false): void {
  wrap(window, name, (native, self, args) => {
    const callback = args[0];
    if (typeof callback !== "function") return apply(native, self, args);
    const given = kind === "timer" && (typeof args[1] === "number" || typeof args[1] === "string") ? +args[1] : 0;
    const { hagCallback = callback, hagIsResumed } = callback as Relayed;
    const source = apply(sourceOf, hagCallback, []);
    const job = plan(`${kind}${String(source.length)}`, given > 0 ? given : 0);
    job.isInterval = isInterval;
    if (hagIsResumed) job.depth = deepest;
    if (kind === "frame") job.expires = job.due + 250;
    let id = "";
    const tracked = function (this: unknown, ...passed: unknown[]): unknown {
      if (!isInterval) forget(id);
      return run(job, () => apply(callback, this, passed));
    };
    args[0] = tracked;
    const handle = apply(native, self, args);
    // After a click, a debounce may be there to drop a second one, which must then not come too soon.
    if (job.cause === ASK_TYPED && kind === "timer" && !isInterval && !running && args.length === 2) {
      job.endEarly = earlyEnd(job, source, () => {
        cancel(handle as number);
        apply(tracked, window, []);
      });
    }
    clearedIn = undefined;
    id = `${kind}${String(handle)}`;
    pending[id] = job;
    return handle;
  });
}

function trackCancelling(name: string, kind: "timer" | "frame"): void {
  wrap(window, name, (native, self, args) => {
    if (name === "clearTimeout") clearedIn = currentEvent();
    if (typeof args[0] === "number") forget(`${kind}${String(args[0])}`);
    return apply(native, self, args);
  });
}

/** One job for all calls of a method that are open at a time. `awaitEnd` calls back when it is done. */
function trackSending(owner: object | undefined, name: string, id: string, delay: number, awaitEnd: (self: unknown, end: () => void) => void): void {
  wrap(owner, name, (native, self, args) => {
    const result = apply(native, self, args);
    const job = plan(id, delay);
    const open = pending[id];
    if (open) open.cause ??= job.cause;
    if (open || job.depth >= deepest) return result;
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

function isAwaited(job: Job, question: string, horizon: number): boolean {
  if (now() > (job.expires ?? Infinity)) return false;
  if (question === ASK_ANY) return job.isInterval ? job.delay <= horizon : job.due - now() <= horizon;
  // Past the usual horizons, the question is whether anything is still to come, as at the end of a countdown.
  const isFar = question === COLLECT && horizon > horizons.ofList;
  if (isFar && job.isInterval) return job.step > 0 && job.delay <= horizons.ofStep;
  if (job.depth >= deepest) return false;
  if (question === ASK_TYPED || question === ASK_ACTED) return job.cause === question && job.delay > 100 && job.delay <= horizon;
  if (isFar) return job.due - now() <= horizon;
  return job.step === 0 ? job.delay <= horizons.ofLoad && !job.isInterval : job.delay <= horizon;
}

function hasPending(question: string, horizon: number): boolean {
  for (const id in pending) {
    const job = pending[id];
    if (job && isAwaited(job, question, horizon)) return true;
  }
  return false;
}

/** The job that the last step has set, if the page has nothing else to do until well after it. */
function loneJob(): Job | undefined {
  let found: Job | undefined;
  for (const id in pending) {
    const job = pending[id];
    if (!job || job.due - now() > horizons.ofList) continue;
    if (found || job.step !== step || !isAwaited(job, ASK, horizons.ofStep)) return undefined;
    found = job;
  }
  return found;
}

/** A debounce only waits to see whether more is typed, and nothing is. */
function hurry(): void {
  const job = loneJob();
  if (!job?.endEarly) return;
  later(() => {
    if (loneJob() !== job) return;
    job.isHurried = true;
    job.endEarly?.();
  });
}

/** Only the loops that are going on are still known as such. */
function noteInput(event: Event): void {
  const kept = table<number>();
  for (const id in pending) {
    const job = pending[id];
    if (job) kept[job.key] = rounds[job.key];
    if (job?.cause === ASK_ACTED && (event as CustomEvent<number>).detail === 1) job.cause = undefined;
  }
  rounds = kept;
  step++;
  causeAt = now();
}

function answer(event: Event): void {
  const { type, detail } = event as CustomEvent<number>;
  const isBusy = (hasWorked && (type === ASK || type === COLLECT)) || hasPending(type, detail);
  if (type === COLLECT) hasWorked = false;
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
  performance.addEventListener(HURRY, hurry);
  performance.addEventListener(PROLONG, () => (causeAt = now()));
  for (const question of [ASK, COLLECT, ASK_TYPED, ASK_ACTED, ASK_ANY]) performance.addEventListener(question, answer);
}
