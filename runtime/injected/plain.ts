// Turns the value of a script's `js` into data that JSON can carry. It runs in the page's own world.

/** The driver declares it around this file's bundle, and gives back `result`. */
declare const given: { value: unknown; code: string; result: Promise<{ value?: unknown; refusal?: string }> };

const mostParts = 10_000_000;
const deepest = 400;

class NotPlain extends Error {}

/** Unlike `instanceof`, it knows objects from other frames. */
function kindOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice(8, -1);
}

function isPlain(value: object): boolean {
  const prototype = Object.getPrototypeOf(value) as object | null;
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

/** The browser's objects keep their data behind getters. Only simple values count, since the others lead all over the page. */
function fieldsBehindGetters(value: object): [string, unknown][] {
  const fields: [string, unknown][] = [];
  for (let at: unknown = Object.getPrototypeOf(value); at; at = Object.getPrototypeOf(at)) {
    for (const [name, descriptor] of Object.entries(Object.getOwnPropertyDescriptors(at))) {
      try {
        const field: unknown = "get" in descriptor && name !== "__proto__" ? Reflect.get(value, name) : undefined;
        if (field !== undefined && Object(field) !== field) fields.push([name, field]);
      } catch {
        continue;
      }
    }
  }
  return fields;
}

/** The same data in a simpler form, which may still have parts to convert. */
function simpler(value: object): unknown {
  const kind = kindOf(value);
  if (kind === "Promise") throw new NotPlain("it holds a promise, which needs `await` or Promise.all");
  if (kind === "Window") throw new NotPlain("it is a window");
  if (kind === "Date") return (value as Date).toJSON() || "Invalid Date";
  if (["RegExp", "String", "Error", "DOMException", "Location", "Selection", "Range"].includes(kind)) return (value as RegExp).toString();
  if (kind === "Number" || kind === "Boolean") return value.valueOf();
  if (kind === "DOMStringMap" || kind === "Storage") return { ...value };
  if (kind === "ArrayBuffer") return new Uint8Array(value as ArrayBuffer);
  if (kind.startsWith("CSSStyle") && Symbol.iterator in value) {
    const style = value as CSSStyleDeclaration;
    return Object.fromEntries([...style].map((name) => [name, style.getPropertyValue(name)]));
  }
  if (kind === "Map" && [...(value as Map<unknown, unknown>).keys()].every((key) => typeof key === "string")) {
    return Object.fromEntries(value as Map<string, unknown>);
  }
  if ("nodeType" in value && kind !== "Object") return (value as Partial<Element>).outerHTML ?? (value as Node).nodeValue ?? new XMLSerializer().serializeToString(value as Node);
  if (Symbol.iterator in value) return value;
  if ("toJSON" in value && typeof value.toJSON === "function") return (value.toJSON as () => unknown)();
  const own = Object.entries(value);
  const fields = kind === "Object" && own.length > 0 ? own : [...fieldsBehindGetters(value), ...own];
  return fields.length > 0 ? Object.fromEntries(fields) : `[object ${kind}]`;
}

const around = new Set<object>();
let parts = 0;

function plainObject(value: object): unknown {
  const isBasic = Array.isArray(value) || (kindOf(value) === "Object" && isPlain(value));
  const form = isBasic ? value : simpler(value);
  if (form !== value) return plain(form);
  if (Symbol.iterator in value) {
    // Some pages replace Array.from.
    const items: unknown[] = [];
    for (const item of value as Iterable<unknown>) items[items.length] = plain(item);
    return items;
  }
  return Object.fromEntries(Object.entries(value).map(([name, field]) => [name, plain(field)]));
}

function plain(value: unknown): unknown {
  if (++parts > mostParts) throw new NotPlain(`it has more than ${String(mostParts)} parts`);
  if (typeof value === "number") return Number.isFinite(value) ? value : String(value);
  if (typeof value === "bigint" || typeof value === "symbol" || typeof value === "function") return value.toString();
  if (typeof value !== "object" || value === null) return value;
  if (around.has(value) || around.size > deepest) throw new NotPlain("it holds itself, or is nested too deep");
  around.add(value);
  const result = plainObject(value);
  around.delete(value);
  return result;
}

/** True of `() => 1`, and not of `window.confirm = () => true` or of a declaration. */
function standsAlone(source: string): boolean {
  const at = given.code.lastIndexOf(source);
  const before = given.code.slice(0, Math.max(at, 0));
  const isDeclaration = /^(class|function)\b/.test(source) && !/\(\s*$/.test(before);
  return !isDeclaration && /([{;]|\/\/.*\n|\*\/)[\s(]*$/.test(before.slice(-500));
}

async function result(): typeof given.result {
  let value = await given.value;
  if (typeof value === "function" && standsAlone(value.toString())) {
    if (value.length > 0) return { refusal: "it is a function with parameters; write only its body, and name its values in `using`" };
    value = await (value as () => unknown)();
  }
  try {
    return { value: plain(value) };
  } catch (error) {
    if (error instanceof NotPlain) return { refusal: error.message };
    throw error;
  }
}

given.result = result();

export {};
