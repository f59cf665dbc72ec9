import { callAdmin } from "@/components/admin/call";
import type { Side } from "../addresses";
import type { Result } from "../in-shop";

/** Has an origin make the request, so that the browser's own cache and cookies play no part. */
export function ask(side: Side, path: string, etag?: string): Promise<Result> {
  const query = new URLSearchParams({ path, side, ...(etag && { etag }) });
  return callAdmin<Result>(`/api/inspect?${query}`).catch(({ message }: Error) => ({ error: message }));
}
