// Tells the texts and attributes that last from those that change between runs or builds.
import { attribute, collapse } from "../dom";

const COUNT =
  /[([][\d,\s]{1,3}\+?[)\]]|^\d{1,3} (?=[a-z]{3,}s$)|(?<![\w#.-])\d{1,3} (?=(?:items?|new|unread|selected|results?|comments?)\b)/g;
const AMOUNT = /[$€£¥₹] ?\d[\d,.]*|\d[\d,.]* ?(?:[€£%]|(?:ms|[kmg]i?b)\b)/gi;
const AGE = /\b(?:\d+ ?|an? |a few )[a-z]+ ago\b|\bjust now\b/gi;
const MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\\.?";
const CLOCK = `\\d{4}-\\d\\d-\\d\\dT?|\\d\\d?[/.]\\d\\d?[/.]\\d{2,4}|\\d\\d?:\\d\\d[\\d:.]*(?: ?[ap]\\.?m\\.?|Z)?|\\b${MONTH} \\d\\d?\\b(?:,? \\d{4})?|\\b\\d\\d? ${MONTH}(?: \\d{4})?`;

const KEYS = "(?:(?:ctrl|control|strg|alt|option|shift|umschalt|maj|cmd|command|meta) ?[-+] ?|[⌘⌥⇧⌃][-+ ]?)+";
const SHORTCUT = new RegExp(`[(<[](?:${KEYS}[^)>]+?|F\\d\\d?|Esc)[)>\\]]|(?<!\\S)${KEYS}\\S+$`, "gi");

function currencyOf(amount: string): string {
  return /\p{Sc}/u.exec(amount)?.[0] ?? "";
}

/** Without counts, amounts, ages and keyboard shortcuts: "Cart (3)" and "Cart (4)" are one control. */
export function withoutCounts(text: string): string {
  if (!/[\d([<+（⌘⌥⇧⌃-]|ago|now/.test(text)) return text;
  const plain = text.replaceAll("（", "(").replaceAll("）", ")");
  const rest = collapse(plain.replace(SHORTCUT, "").replace(AGE, "").replace(AMOUNT, currencyOf).replace(COUNT, ""));
  return rest === plain ? text : rest;
}

/** Without dates and times either. */
export function withoutTimes(text: string): string {
  return withoutCounts(/\d/.test(text) ? text.replace(new RegExp(CLOCK, "gi"), "") : text).trim();
}

/** "Lamp 17, $26" as "Lamp 17 etc." and "$26 etc.": keys for a row whose other parts vary with the one that picks it. */
export function clausesOf(text: string): string[] {
  const clauses = text.split(/[,;:] | [-–—|·(]/).map(collapse);
  return clauses.length > 1 ? clauses.map((clause) => `${clause} etc.`) : [];
}

/** What a row is known by. A date, an amount or a number inside a title stays: "Report (2)" is a copy of "Report". */
export function asRowKey(text: string): string {
  const withoutCount = (count: string): string => (/^[([]/.test(count) ? count : "");
  return /\d|ago|now/.test(text)
    ? collapse(
        text
          .replace(AGE, "")
          .replace(COUNT, withoutCount)
          .replace(/\S*\d:\d\d:\d\d\S*/g, ""),
      )
    : text;
}

/** What a section is known by. In "Orders (12)", the number counts what is in it. */
export function asKey(text: string): string {
  return /\d|ago|now/.test(text) ? collapse(asRowKey(text).replace(COUNT, "")) : text;
}

/** Whether it is only a count, an amount or a time, such as "3 orders" or "Updated 10:32". */
export function isFleeting(text: string): boolean {
  const rest = withoutTimes(text);
  return (
    !isTelling(rest) ||
    (rest !== text && /^(?:\d{1,3} [a-z]+$|(?:last|updated|created|modified|edited|posted|added)\b)/i.test(text))
  );
}

/** Whether it could name a thing: it has a word, or a number too long to be a count. */
export function isTelling(text: string): boolean {
  return /\p{L}{2}|\d{3}|\p{Lo}|\p{L}\d/u.test(text);
}

/** Whether a tool made up this id or class, as in ":r1:", "css-1x9ab2" or "sc-bdVaJa". */
export function isGenerated(token: string): boolean {
  return /^[:_«]|:r|\d[a-z]+\d|[a-z]\d+[a-z]|\d{4}|[a-z][A-Z][a-z]?[A-Z]|^(?:css|sc|ng|jsx|svelte|radix|headlessui|ember)[-\d]/.test(
    token,
  );
}

/** Numbers in ids and field names mostly count rows or instances, and pass on to another element. */
export function isLasting(value: string): boolean {
  return value !== "" && value.length <= 80 && !/\d/.test(value) && !isGenerated(value);
}

const STATE =
  /(?:^|[-_])(?:active|current|selected|checked|open|closed|collapsed|expanded|focus(?:ed)?|hover(?:ed)?|disabled|(?:in)?valid|dirty|touched|error|loading|pressed|odd|even|first|last)$|^(?:is|has)-|[:[/]/;

const NUMBERED_ICON = /^(?:icon|fa|bi|mdi|ri)-[a-z-]+\d$/;

const PAINT =
  /^(?:(?:btn|button|form|input|control|nav|link|item|text|bg|font|border|ui|el|primary|secondary|default|outline|success|info|warning|danger|light|dark|small|large|sm|md|lg|xl|xs|flex|inline|block|center|rounded|base|root|wrapper|label|tool|action|field|pull|float|left|right|start|end|material|icons?|d|[mp][xytblrse]?|auto)(?:[-_]+|$))+$/;

/** Whether a class only styles a control, as "btn-primary" and "pull-right" do. */
export function isPaint(name: string): boolean {
  return PAINT.test(name) && !/^(?:icon-.+|(?:btn-|button-)?(?:left|right|start|end))$/.test(name);
}

export function isState(name: string): boolean {
  return STATE.test(name);
}

/** The classes that say what the element is, not what state it is in. */
export function lastingClasses(element: Element): string[] {
  const isSteady = (name: string): boolean => (isLasting(name) || NUMBERED_ICON.test(name)) && !isState(name);
  return (attribute(element, "class") ?? "").split(/\s+/).filter(isSteady);
}
