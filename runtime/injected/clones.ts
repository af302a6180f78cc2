// The values that IndexedDB can hold, as JSON. The form is Playwright's, with more for maps, sets, blobs and keys.

interface Encoded {
  v?: keyof typeof constants;
  d?: string;
  bi?: string;
  r?: { p: string; f: string };
  a?: unknown[];
  o?: { k: string; v: unknown }[];
  ta?: { b: string; k: keyof typeof arrays };
  ab?: { b: string };
  id?: number;
  ref?: number;
  map?: unknown;
  set?: unknown;
  blob?: { b: string; type: string; name?: string };
  key?: { jwk: JsonWebKey; algorithm: unknown; usages: KeyUsage[] };
}

const constants = { undefined, "null": null, NaN, Infinity, "-Infinity": -Infinity, "-0": -0 };
const arrays = {
  i8: Int8Array, ui8: Uint8Array, ui8c: Uint8ClampedArray, i16: Int16Array, ui16: Uint16Array, i32: Int32Array, ui32: Uint32Array,
  f32: Float32Array, f64: Float64Array, bi64: BigInt64Array, bui64: BigUint64Array,
};

/** Thrown for what a page cannot take out of the browser, such as a key that is not extractable. */
export class NotPortable extends Error {}

function toBase64(buffer: ArrayBufferLike, offset = 0, size = buffer.byteLength): string {
  let text = "";
  for (let at = 0; at < size; at += 8192) text += String.fromCharCode(...new Uint8Array(buffer, offset + at, Math.min(8192, size - at)));
  return btoa(text);
}

function fromBase64(text: string): ArrayBuffer {
  return Uint8Array.from(atob(text), (one) => one.charCodeAt(0)).buffer;
}

async function encodeInstance(value: object, seen: Map<object, number>): Promise<Encoded> {
  if (value instanceof Date) return { d: value.toJSON() };
  if (value instanceof RegExp) return { r: { p: value.source, f: value.flags } };
  if (value instanceof ArrayBuffer) return { ab: { b: toBase64(value) } };
  if (value instanceof Map) return { map: await encode([...value], seen) };
  if (value instanceof Set) return { set: await encode([...value], seen) };
  if (value instanceof Blob) return { blob: { b: toBase64(await value.arrayBuffer()), type: value.type, name: (value as Partial<File>).name } };
  const kind = (Object.keys(arrays) as (keyof typeof arrays)[]).find((name) => value instanceof arrays[name]);
  if (kind && ArrayBuffer.isView(value)) return { ta: { b: toBase64(value.buffer, value.byteOffset, value.byteLength), k: kind } };
  if (!(isSecureContext && value instanceof CryptoKey && value.extractable)) throw new NotPortable();
  return { key: { jwk: await crypto.subtle.exportKey("jwk", value), algorithm: await encode(value.algorithm, seen), usages: value.usages } };
}

export async function encode(value: unknown, seen = new Map<object, number>()): Promise<unknown> {
  const constant = Object.entries(constants).find(([, one]) => Object.is(one, value));
  if (constant) return { v: constant[0] };
  if (typeof value === "bigint") return { bi: String(value) };
  if (typeof value !== "object" || value === null) return value;
  if (!Array.isArray(value) && Object.getPrototypeOf(value) !== Object.prototype) return encodeInstance(value, seen);
  if (seen.has(value)) return { ref: seen.get(value) };
  const id = seen.size + 1;
  seen.set(value, id);
  const fields = [];
  for (const [k, item] of Object.entries(Array.isArray(value) ? Array.from(value) : value)) fields.push({ k, v: await encode(item, seen) });
  return Array.isArray(value) ? { a: fields.map(({ v }) => v), id } : { o: fields, id };
}

async function decodeInstance({ d, r, ab, ta, map, set, blob, key }: Encoded, seen: Map<number, unknown>): Promise<unknown> {
  if (r) return new RegExp(r.p, r.f);
  if (ab) return fromBase64(ab.b);
  if (ta) return new arrays[ta.k](fromBase64(ta.b));
  if (map) return new Map((await decode(map, seen)) as [unknown, unknown][]);
  if (set) return new Set((await decode(set, seen)) as unknown[]);
  if (blob) return blob.name === undefined ? new Blob([fromBase64(blob.b)], blob) : new File([fromBase64(blob.b)], blob.name, blob);
  if (key) return crypto.subtle.importKey("jwk", key.jwk, (await decode(key.algorithm, seen)) as Algorithm, true, key.usages);
  if (d === undefined) throw new NotPortable("a value has a form that hag does not know");
  return new Date(d);
}

export async function decode(given: unknown, seen = new Map<number, unknown>()): Promise<unknown> {
  if (typeof given !== "object" || given === null) return given;
  const { v, bi, ref, a, o, id = 0 } = given as Encoded;
  if (v !== undefined) return constants[v];
  if (bi !== undefined) return BigInt(bi);
  if (ref !== undefined) return seen.get(ref);
  const fields = o ?? a?.map((item, at) => ({ k: String(at), v: item }));
  if (!fields) return decodeInstance(given, seen);
  const value = a ? [] : {};
  seen.set(id, value);
  // Plain assignment would take a field named `__proto__` for the prototype.
  for (const field of fields) Object.defineProperty(value, field.k, { value: await decode(field.v, seen), enumerable: true, writable: true, configurable: true });
  return value;
}
