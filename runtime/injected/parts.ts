// Where extension.ts puts what it adds to the page script.
import type * as Healing from "./heal/request";

export type Operations = Record<string, ((request: never) => unknown) | undefined>;

export const extension: { healer?: Pick<typeof Healing, "newsOf" | "noteFound" | "recognise">; operations?: Operations } = {};
