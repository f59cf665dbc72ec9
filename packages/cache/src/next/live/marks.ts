// A page's responses name what they show in `Server-Timing`, which is the one header that a script can read afterwards.
// The mark is a cached page's version, or the URL at which to ask about a page that was rendered for one request.

/** The name of the metric. A build whose scripts hold it has `<Live />`. */
export const LIVE_METRIC = "cho-pho-live";

/** What such a URL answers once something that the page read has changed. */
export const CHANGED = 205;
