import { requestStore } from "@/lib/platform/http/request-store";

/** Next.js calls this for every render error, also one that it hides behind a 200. The origin then discards the page. */
export function onRequestError(error: unknown): void {
  const context = requestStore.getStore();
  if (context) context.error ??= error;
}
