// The same reads for many items of a list, in one call. See runtime/browser/locate/read_ahead.hpp.
import { isStillItself } from "./locate/bound";
import type { BoundLocator, Locator } from "./locate/locator";
import { readNow, type ReadRequest } from "./reads";
import { isSettled, type Request } from "./request";
import { whileStill } from "./still";

interface ItemsRequest extends Request {
  /** Each is a reference and a signature, with a space between. */
  items: string[];
  /** The element in a locator stands for the item. A read with no locator is declined. */
  reads: Partial<ReadRequest>[];
  forMs: number;
}

const DECLINED = { isDeclined: true };
const MOST_CHARACTERS = 16_000_000;

function inItem(locator: Locator, item: BoundLocator): Locator {
  if (locator.kind === "element") return item;
  return "parts" in locator ? ({ ...locator, parts: locator.parts.map((part) => inItem(part, item)) } as Locator) : locator;
}

/** A read that would wait or fail is left to be made by itself, if the script ever makes it. */
function answerTo(read: ReadRequest | undefined): unknown {
  try {
    return read ? readNow(read) : DECLINED;
  } catch {
    return DECLINED;
  }
}

/** For each read, the answers of as many items as there is time for. */
export function readItems({ items, reads, forMs, ...request }: ItemsRequest): Promise<unknown[][]> {
  const start = performance.now();
  let end: number | undefined;
  const item: BoundLocator = { kind: "element", name: "" };
  const settled = isSettled(request) ? "yes" : "no";
  const columns = reads.map(({ locator, ...read }) => ({
    read: locator && ({ ...request, ...read, settled, locator: inItem(locator, item) } as ReadRequest),
    answers: [] as unknown[],
  }));
  let characters = 0;
  whileStill(() => {
    for (const key of items) {
      const [reference = "", signature = ""] = key.split(" ");
      const isThere = isStillItself(reference, signature);
      item.name = reference;
      for (const { read, answers } of columns) {
        const answer = isThere ? answerTo(read) : DECLINED;
        answers.push(answer);
        if (typeof answer === "string") characters += answer.length;
      }
      const now = performance.now();
      // The first item pays for what all of them share, such as a table's survey, which must not be paid for each.
      end ??= now + Math.max(forMs, Math.min(4 * (now - start), request.ms / 4));
      if (characters > MOST_CHARACTERS || now > end) break;
    }
  });
  // The browser tells of all the items that are in the viewport at once, in its next frame.
  return Promise.all(columns.map(async ({ read, answers }) => (read?.kind === "inViewport" ? Promise.all(answers) : answers)));
}
