import { loop, type Worker } from "@cho-pho/cache/util";
import type { Queryable } from "@/db/client";
import type { Log } from "@/lib/platform/log";

/** Removes what has run out. Nothing depends on its timing: every check compares the time itself. */
export function startSessionSweeper(sql: Queryable, log: Log): Worker {
  return loop(log, "session sweeper", 3_600_000, async () => {
    await sql`DELETE FROM sessions WHERE expires_at < now()`;
    await sql`DELETE FROM sign_in_failures WHERE resets_at < now()`;
  });
}
