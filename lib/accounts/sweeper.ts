import { lt } from "drizzle-orm";
import type { Queryable } from "@/db/client";
import { NOW, orm } from "@/db/orm";
import { sessions, signInFailures, verifications } from "@/db/schema/auth";

/** Removes what has run out. Nothing depends on its timing: every check compares the time itself. */
export async function sweepSessions(sql: Queryable): Promise<void> {
  await orm(sql).delete(sessions).where(lt(sessions.expiresAt, NOW));
  await orm(sql).delete(verifications).where(lt(verifications.expiresAt, NOW));
  await orm(sql).delete(signInFailures).where(lt(signInFailures.resetsAt, NOW));
}
