// For the files that run in the page's own world, and stand between it and the browser's functions.

export type Native = (...args: unknown[]) => unknown;

/** What the clock says of a callback that it hands on to the tracker. */
export interface Relayed {
  /** The page's own callback. */
  hagCallback?: object;
  /** The timer was set earlier, and only waits for the rest of its time. */
  hagIsResumed?: boolean;
}

/** A proxy has the name and the length of what it stands for, and no source to show. */
export function wrap(owner: object | undefined, name: string, call: (native: Native, self: unknown, args: unknown[]) => unknown): void {
  const methods = owner as Record<string, Native | undefined> | undefined;
  if (methods?.[name]) methods[name] = new Proxy(methods[name], { apply: call });
}
