import { Problem } from "@/lib/platform/http/problem";

const MAX_QUERY_LENGTH = 200;

/** A query as it is shown back to the shopper. */
export function parseSearchQuery(text: string | null): string {
  const q = (text ?? "").normalize("NFC").replace(/\s+/g, " ").trim();
  if (q.length > MAX_QUERY_LENGTH)
    throw new Problem(400, `A search can be at most ${MAX_QUERY_LENGTH} characters long.`);
  if (q.includes("\0")) throw new Problem(400, "A search cannot hold a NUL character.");
  return q;
}
