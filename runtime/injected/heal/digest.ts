// Stands for a text that a fingerprint must compare, but must not or need not hold.

/** Four letters, which are too few to give the text back. */
export function digestOf(text: string): string {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193) >>> 0;
  return [1, 26, 26 ** 2, 26 ** 3].map((unit) => String.fromCharCode(97 + (Math.floor(hash / unit) % 26))).join("");
}
