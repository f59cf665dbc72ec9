import { scryptSync } from "node:crypto";
import type { Sql } from "@/db/client";

/** The row that the migration makes. No shopper can take its id or its address. */
export const ADMIN_USER = { id: "admin", email: "admin@cho-pho.invalid" };

/** Run at start-up. It deletes the admin's sessions if the password has changed, so changing it back revives none. */
export async function endSessionsOfOldPassword(sql: Sql, secret: string, password = ""): Promise<void> {
  // The hash is a slow one, so that a backup is of little use for guessing the password.
  const current = scryptSync(password, secret, 32).toString("base64url");
  await sql`
    WITH recorded AS (UPDATE auth_secret SET admin_password_hash = ${current})
    DELETE FROM sessions USING auth_secret WHERE user_id = ${ADMIN_USER.id} AND admin_password_hash <> ${current}`;
}
