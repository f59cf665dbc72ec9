// The app's side of `cho-pho-cache explain`. The command leaves a one-time key in Redis and names it in a header. The
// report goes into that key and never into the response, so only someone who has the app's Redis can ask or read.
import { subscribe } from "node:diagnostics_channel";
import type { IncomingMessage, ServerResponse } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { EXPLAIN_HEADER, type ExplainedValue, type Report, reportKey } from "../explain/report.ts";
import type { Entry } from "../read/entry.ts";
import type { Context } from "../read/reader.ts";
import type { RedisClient } from "../redis/connect.ts";
import type { RequestScope } from "./scope.ts";

interface Use extends Pick<ExplainedValue, "name" | "outcome"> {
  entry: Entry | undefined;
}

/** Next.js stores some values just after the response has ended. */
const LATE_STORES_MS = 100;
const MAX_NAME = 200;

const recording = new Map<ServerResponse, Map<string, Use>>();

const usesOf = (scope: unknown): Map<string, Use> | undefined =>
  recording.size > 0 ? recording.get((scope as RequestScope | undefined)?.response as ServerResponse) : undefined;

/** Only the first read counts, as a render may come back for what it has just stored. */
export function explainRead(
  scope: unknown,
  key: string,
  name: () => string,
  found?: { entry: Entry; state: string },
): void {
  const uses = usesOf(scope);
  const outcome = !found ? "miss" : found.state === "fresh" ? "hit" : "stale";
  if (uses && !uses.has(key)) uses.set(key, { name: name().slice(0, MAX_NAME), outcome, entry: found?.entry });
}

export function explainWrite(scope: RequestScope, key: string, entry: Entry): void {
  const use = usesOf(scope)?.get(key);
  if (use) use.entry = entry;
}

function explain({ name, outcome, entry }: Use, { history, now }: Context): ExplainedValue {
  const tags = entry?.tags ?? [];
  const position = history.lastChange(tags);
  const tag =
    position > history.lastChange([]) ? tags.find((each) => history.lastChangeOf(each) === position) : undefined;
  return {
    ...{ name, outcome, tags },
    ageMs: entry && now() - entry.loadedAt,
    isKept: entry?.epoch === history.epoch && entry.checkedAt >= position,
    lastInvalidation: position > 0 ? { tag, ago: history.position - position } : undefined,
  };
}

export function answerExplain(redis: RedisClient, context: Context): void {
  subscribe("http.server.request.start", (message) => {
    const { request, response } = message as { request: IncomingMessage; response: ServerResponse };
    const nonce = request.headers[EXPLAIN_HEADER];
    if (typeof nonce !== "string") return;
    const uses = new Map<string, Use>();
    recording.set(response, uses);
    async function report(): Promise<void> {
      if (!(await redis.exists(reportKey(nonce as string)))) return;
      await sleep(LATE_STORES_MS);
      const values = [...uses.values()].map((use) => explain(use, context));
      const answer: Report = { isTrusted: context.isFresh(), values };
      await redis.set(reportKey(nonce as string), JSON.stringify(answer), "KEEPTTL", "XX");
    }
    response.once(
      "close",
      () =>
        void report()
          .catch(() => {})
          .finally(() => recording.delete(response)),
    );
  });
}
