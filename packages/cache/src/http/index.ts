export { acceptsGzip } from "./encoding.ts";
export { matchesEtag, weakEtag } from "./etag.ts";
export { tagHeaders } from "./tags.ts";
