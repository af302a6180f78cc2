// The JSON report, as ../model.hpp defines it.

export type Status = "passed" | "flaky" | "failed" | "skipped" | "interrupted" | "not_run";

export interface Usage {
  calls: number;
  input_tokens: number;
  cached_tokens: number;
  output_tokens: number;
}

export interface Place {
  file: string;
  line: number;
}

export interface Problem extends Place {
  message: string;
  hints: string[];
  column: number;
  end_column: number;
}

export interface Heal extends Place {
  by: string;
  before: string;
  after: string;
  element_before?: Record<string, unknown>;
  element_after?: Record<string, unknown>;
  image: string;
}

export interface Pair {
  name: string;
  value: string;
}

export interface Stop {
  tab: string;
  before: number;
  after: number;
  target: number;
}

export interface Notice {
  text: string;
  start_ms: number;
  end_ms?: number;
  snapshot: number;
}

export interface Travel {
  snapshots: { start_ms: number; frame: string; json: string }[];
  links: Pair[];
  resources: Pair[];
  notices: Notice[];
  end?: Stop;
}

export interface Payload {
  headers: Pair[];
  body: string;
}

export interface Moment extends Place {
  kind: string;
  text: string;
  depth: number;
  start_ms: number;
  duration_ms: number;
  error?: string;
  image?: string;
  exchange?: { usage: Usage; prompt: string; reply: string };
  stop?: Stop;
}

export interface Message {
  start_ms: number;
  level: string;
  text: string;
  url: string;
  line: number;
}

export interface Request {
  start_ms: number;
  duration_ms?: number;
  method: string;
  url: string;
  type: string;
  status: number;
  error: string;
  bytes: number;
  sent?: Payload;
  received?: Payload;
}

export interface Comparison {
  baseline: string;
  expected: string;
  actual: string;
  difference: string;
}

export interface Attempt {
  duration_ms: number;
  problems: Problem[];
  heals: Heal[];
  model: Usage;
  timeline: Moment[];
  image: string;
  snapshot: string;
  comparisons: Comparison[];
  console: Message[];
  network: Request[];
  left_out: string[];
  failed_ms?: number;
  travel?: Travel;
}

export interface Test extends Place {
  name: string;
  project: string;
  repeat: number;
  set_up: boolean;
  tags: string[];
  status: Status;
  reason: string;
  duration_ms: number;
  problems: Problem[];
  attempts: Attempt[];
}

export interface Report {
  hag: string;
  summary: Record<Status | "total" | "heals" | "duration_ms", number> & { model: Usage };
  runs: { shard: number; shards: number; started_ms: number }[];
  gaps: string[];
  tests: Test[];
  set_ups: Test[];
  files: Pair[];
  sources: { file: string; text: string }[];
}

/** From the most pressing to the least. */
export const STATUSES: Status[] = ["failed", "interrupted", "flaky", "passed", "skipped", "not_run"];

export function titleOf(test: Test): string {
  const name = test.set_up ? (test.name ? "After all tests" : "Top-level code") : test.name || test.file;
  return name + (test.repeat > 0 ? ` (repeat ${test.repeat})` : "") + (test.project && ` [${test.project}]`);
}

export const isHealed = (test: Test): boolean => test.attempts.some(({ heals }) => heals.length > 0);
export const usedModel = (test: Test): boolean => test.attempts.some(({ model }) => model.calls > 0);
export const isBad = ({ status, error }: Request): boolean => status >= 400 || error !== "";
