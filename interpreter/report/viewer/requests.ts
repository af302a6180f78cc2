// A step's requests, each of which opens to show its headers and bodies.
import { add, type Child, h } from "./dom";
import { isBad, type Payload, type Request } from "./model";
import { outcomeOf, timeText } from "./words";

/** Indents JSON by its text, since parsing it would round long numbers. */
function indented(body: string): string {
  if (!/^\s*[{[]/.test(body) || body.trim().includes("\n")) return body;
  let depth = 0;
  return body.replace(/"(?:[^"\\]|\\.)*"|\{\}|\[\]|[{}[\],:] */g, (token) => {
    const sign = token.trim();
    if (sign.length > 1) return token;
    if (sign === ":") return ": ";
    depth = Math.max(0, depth + Number("{[".includes(sign)) - Number("}]".includes(sign)));
    const gap = `\n${"  ".repeat(Math.min(depth, 20))}`;
    return "}]".includes(sign) ? gap + sign : sign + gap;
  });
}

/** A form in parts reads better as a field a line. */
function readable(body: string): string {
  const boundary = /^--.+(?=\r\nContent-Disposition: form-data; )/.exec(body)?.[0];
  if (!boundary) return indented(body);
  const lineOf = (part: string): string => part.replace(/^\r\nContent-Disposition: form-data; name="([^"]*)"\r\n\r\n/, "$1: ").replace(/^\r\n|(^--)?\r\n$/g, "");
  return body.split(boundary).map(lineOf).filter((line) => line !== "").join("\n");
}

function payloadView(title: string, payload: Payload | undefined): Child {
  if (!payload) return undefined;
  const headers = payload.headers.map(({ name, value }) => `${name}: ${value}`).join("\n");
  const body = payload.body ? h("pre.scroller", { tabindex: "0", role: "region", "aria-label": `${title} body` }, readable(payload.body)) : h("p.quiet", {}, "No body was kept.");
  return h("div", {}, h("h4", {}, title), body, headers && h("details", {}, h("summary.quiet", {}, "Headers"), h("pre", {}, headers)));
}

export function requestsView(requests: Request[]): HTMLElement {
  const first = requests.find(isBad) ?? requests.find(({ sent, received }) => sent?.body ?? received?.body);
  const items = requests.map((one) =>
    h(
      "details.request",
      { open: one === first ? "" : undefined, "data-level": isBad(one) ? "error" : "log" },
      h("summary", {}, h("b", {}, outcomeOf(one)), " ", h("span.what", {}, `${one.method} ${one.url}`), h("span.time", {}, one.duration_ms === undefined ? "" : timeText(one.duration_ms))),
      h("div.payloads", {}, payloadView("Request", one.sent), payloadView("Response", one.received)),
    ),
  );
  return add(h("div.scroller"), items);
}
