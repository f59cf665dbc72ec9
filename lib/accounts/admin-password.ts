import { scryptSync } from "node:crypto";
import type { Shop } from "@/lib/origin/services";

/** The row that the migration makes. No shopper can take its id or its address. */
export const ADMIN_USER = { id: "admin", email: "admin@cho-pho.invalid" };

/** Run at start-up. It deletes the admin's sessions if the password has changed, so changing it back revives none. */
export async function endSessionsOfOldPassword({ sql, settings }: Pick<Shop, "sql" | "settings">): Promise<void> {
  const [{ secret }] = await sql<[{ secret: string }]>`SELECT secret FROM auth_secret`;
  // The hash is a slow one, so that a backup is of little use for guessing the password.
  const current = scryptSync(settings.ADMIN_PASSWORD ?? "", secret, 32).toString("base64url");
  await sql`
    WITH recorded AS (UPDATE auth_secret SET admin_password_hash = ${current})
    DELETE FROM sessions USING auth_secret WHERE user_id = ${ADMIN_USER.id} AND admin_password_hash <> ${current}`;
}
