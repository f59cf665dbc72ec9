import { loop, type Worker } from "@/lib/loop";
import type { Shop } from "@/lib/origin/services";

/** Removes what has run out. Nothing depends on its timing: every check compares the time itself. */
export function startSessionSweeper({ log, sql }: Shop): Worker {
  return loop(log, "session sweeper", 3_600_000, async () => {
    await sql`DELETE FROM sessions WHERE expires_at < now()`;
    await sql`DELETE FROM sign_in_failures WHERE resets_at < now()`;
  });
}
