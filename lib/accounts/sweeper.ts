import { loop, type Worker } from "@cho-pho/cache/util";
import { lt } from "drizzle-orm";
import type { Queryable } from "@/db/client";
import { NOW, orm } from "@/db/orm";
import { sessions, signInFailures, verifications } from "@/db/schema/auth";
import type { Log } from "@/lib/platform/log";

/** Removes what has run out. Nothing depends on its timing: every check compares the time itself. */
export function startSessionSweeper(sql: Queryable, log: Log): Worker {
  return loop(log, "session sweeper", 3_600_000, async () => {
    await orm(sql).delete(sessions).where(lt(sessions.expiresAt, NOW));
    await orm(sql).delete(verifications).where(lt(verifications.expiresAt, NOW));
    await orm(sql).delete(signInFailures).where(lt(signInFailures.resetsAt, NOW));
  });
}
