/** Whether an Accept-Encoding header names gzip, and does not refuse it with `q=0`. */
export function acceptsGzip(acceptEncoding = ""): boolean {
  return /\bgzip\b(?!\s*;\s*q=0(?:\.0*)?\s*(?:,|$))/i.test(acceptEncoding);
}
