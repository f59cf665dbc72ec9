import type { BetterAuthOptions } from "better-auth";
import { eq } from "drizzle-orm";
import type { Sql } from "@/db/client";
import { orm } from "@/db/orm";
import { users, verifications } from "@/db/schema/auth";
import { mail } from "@/db/schema/mail";
import { matchRoute } from "@/lib/routes";
import { ADMIN_USER } from "./admin-password";

/** How long each kind of link works. Each is also the name of its mail and of its page's route. */
export const LINK_HOURS = { verifyEmail: 24, resetPassword: 1 };

type Options = Pick<BetterAuthOptions, "emailVerification"> & {
  passwordReset: Partial<BetterAuthOptions["emailAndPassword"]>;
};

/** How Better Auth mails its links: into the shop's queue, in the language of the page that the link leads to. */
export function mailLinkOptions(sql: Sql): Options {
  const queue =
    (kind: keyof typeof LINK_HOURS) =>
    async ({ user, url, token }: { user: { id: string; email: string }; url: string; token: string }) => {
      // The admin's password is a setting, and a reset would end the admin's sessions.
      if (user.id === ADMIN_USER.id) return;
      const locale = matchRoute(new URL(url).searchParams.get("callbackURL") ?? "")?.locale ?? "en";
      await orm(sql).insert(mail).values({ kind, recipient: user.email, locale, token });
    };
  return {
    emailVerification: { sendVerificationEmail: queue("verifyEmail"), expiresIn: LINK_HOURS.verifyEmail * 3600 },
    passwordReset: {
      sendResetPassword: queue("resetPassword"),
      resetPasswordTokenExpiresIn: LINK_HOURS.resetPassword * 3600,
      revokeSessionsOnPasswordReset: true,
      // Whoever has used one link reads the address's mail, and has no use for the others.
      async onPasswordReset({ user }) {
        await orm(sql).delete(verifications).where(eq(verifications.value, user.id));
        await orm(sql).update(users).set({ emailVerified: true }).where(eq(users.id, user.id));
      },
    },
  };
}
