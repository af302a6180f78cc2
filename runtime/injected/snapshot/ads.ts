// Frames that hold advertisements or trackers.
import { attribute, boxOf, matches } from "../dom";

const HOSTS = [
  "2mdn.net", "3lift.com", "adform.net", "adnxs.com", "adsafeprotected.com", "adsrvr.org", "amazon-adsystem.com",
  "casalemedia.com", "criteo.com", "criteo.net", "demdex.net", "doubleclick.net", "doubleverify.com",
  "google-analytics.com", "googleadservices.com", "googlesyndication.com", "googletagmanager.com",
  "googletagservices.com", "moatads.com", "openx.net", "outbrain.com", "pubmatic.com", "quantserve.com",
  "rubiconproject.com", "scorecardresearch.com", "smartadserver.com", "taboola.com", "teads.tv",
]; // prettier-ignore

const MARKED =
  "[id^=google_ads_iframe],[id^=aswift_],[data-google-container-id],[title='3rd party ad content' i]," +
  "[title=advertisement i],[aria-label=advertisement i]";

const TRACKER_SIZE = 3;

function hostOf(frame: Element): string {
  try {
    return new URL(attribute(frame, "src") ?? "", frame.baseURI).hostname;
  } catch {
    return "";
  }
}

function isUnder(host: string, domain: string): boolean {
  return `.${host}`.endsWith(`.${domain}`);
}

export function isAdOrTracker(frame: Element): boolean {
  const { width, height } = boxOf(frame);
  if (width <= TRACKER_SIZE || height <= TRACKER_SIZE || matches(frame, MARKED)) return true;
  const host = hostOf(frame);
  // On an advertising company's own site, its frames are the content.
  return HOSTS.some((domain) => isUnder(host, domain) && !isUnder(location.hostname, domain));
}
