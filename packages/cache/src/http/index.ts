export { acceptsGzip } from "./encoding.ts";
export { matchesEtag, weakEtag } from "./etag.ts";
export { sameSecret } from "./secret.ts";
export { tagHeaders } from "./tags.ts";
