export { matchesEtag, weakEtag } from "./etag.ts";
export { tagHeaders } from "./tags.ts";
