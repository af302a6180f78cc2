// Makes a page's CSS fit for its replica, which can load nothing and is neither hovered nor focused.
import type { History } from "./history";

const DEEPEST_IMPORT = 4;
const IMPORT = /@import\s*(?:url\(\s*)?["']?([^"')\s;]+)["']?\s*\)?([^;]*);/;
const ADDRESS = /url\(\s*(?:"([^"]*)"|'([^']*)'|([^)\s]*))\s*\)/;
const STATE = /(?<!\\):(hover|focus|focus-within|defined)(?![\w-])/;
const ANY = new RegExp([IMPORT, ADDRESS, STATE].map(({ source }) => source).join("|"), "g");

/** The data: URL of an image or a font, or "" if the report lacks it. */
export function dataUrl(history: History, reference: string, base: string): string {
  const content = reference.startsWith("data:") ? reference : history.resource(reference, base)?.content;
  return content?.startsWith("data:") ? content : "";
}

function underConditions(css: string, conditions: string): string {
  const [, layer, name = "", media = ""] = /^\s*(layer(?:\(([^)]*)\))?)?(.*)$/s.exec(conditions) ?? [];
  const inner = media.trim() ? `@media ${media} {${css}}` : css;
  return layer ? `@layer ${name} {${inner}}` : inner;
}

export function linkedCss(history: History, reference: string, base: string, depth = 0): string {
  const sheet = depth <= DEEPEST_IMPORT ? history.resource(reference, base) : undefined;
  return sheet ? offlineCss(history, sheet.content, sheet.url, depth) : "";
}

export function offlineCss(history: History, css: string, base: string, depth = 0): string {
  return css.replace(ANY, (whole: string, ...groups: (string | undefined)[]) => {
    const [imported, conditions = "", double, single, bare, state] = groups;
    if (imported) return underConditions(linkedCss(history, imported, base, depth + 1), conditions);
    if (state) return state === "defined" ? ":is(*)" : `[data-hag-${state}]`;
    const reference = double ?? single ?? bare ?? "";
    return /^(#|data:)/.test(reference) ? whole : `url("${dataUrl(history, reference, base) || "data:,"}")`;
  });
}
