// Every way in which a page can ask what time it is.
import { type Native, wrap } from "../natives";
import { date, ticks, ticksAt } from "./time";

interface Zoned {
  toPlainDateTime(): unknown;
  toPlainDate(): unknown;
  toPlainTime(): unknown;
}

declare const Temporal:
  | { Now: { timeZoneId(): string }; Instant: { fromEpochMilliseconds(time: number): { toZonedDateTimeISO(zone: unknown): Zoned } } }
  | undefined;

const { apply, construct } = Reflect;

function wrapGetter(owner: object, name: string, change: (value: never) => unknown): void {
  const descriptor = Object.getOwnPropertyDescriptor(owner, name);
  if (!descriptor) return;
  wrap(descriptor, "get", (native, self) => change(apply(native, self, []) as never));
  Object.defineProperty(owner, name, descriptor);
}

function takeOverDate(): void {
  wrap(Date, "now", date);
  const told = new Proxy(Date, {
    apply: (Real) => new Real(date()).toString(),
    construct: (Real, args, derived) => construct(Real, args.length > 0 ? args : [date()], derived) as object,
  });
  Date.prototype.constructor = globalThis.Date = told;
}

function takeOverIntl(): void {
  const orNow = (native: Native, self: unknown, [given = date()]: unknown[]): unknown => apply(native, self, [given]);
  wrapGetter(Intl.DateTimeFormat.prototype, "format", (format: Native) => new Proxy(format, { apply: orNow }));
  wrap(Intl.DateTimeFormat.prototype, "formatToParts", orNow);
}

function takeOverTemporal(): void {
  if (typeof Temporal === "undefined") return;
  const { Now, Instant } = Temporal;
  const zoned = ([zone = Now.timeZoneId()]: unknown[]): Zoned => Instant.fromEpochMilliseconds(date()).toZonedDateTimeISO(zone);
  wrap(Now, "instant", () => Instant.fromEpochMilliseconds(date()));
  wrap(Now, "zonedDateTimeISO", (_native, _self, args) => zoned(args));
  for (const part of ["DateTime", "Date", "Time"] as const) wrap(Now, `plain${part}ISO`, (_native, _self, args) => zoned(args)[`toPlain${part}`]());
}

export function takeOverReadings(): void {
  takeOverDate();
  takeOverIntl();
  takeOverTemporal();
  wrap(Performance.prototype, "now", ticks);
  wrapGetter(Performance.prototype, "timeOrigin", () => date() - ticks());
  // Vue 2 ignores an event that seems older than its listener.
  wrapGetter(Event.prototype, "timeStamp", ticksAt);
}
