import type { Metadata } from "next";
import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { currentAdmin } from "@/app/_handlers/admin";
import { Outcome } from "@/components/outcome";
import { THROTTLE_MINUTES } from "@/lib/accounts/throttle";
import { services } from "@/lib/origin/services";
import { queryParam } from "@/lib/platform/http/query";

export const metadata: Metadata = { title: "Admin sign-in" };

export default async function AdminSignInPage(): Promise<ReactNode> {
  if (await currentAdmin()) redirect("/admin");
  const refused = queryParam("refused");
  return (
    <form className="narrow panel stack" method="post" action="/api/auth/admin">
      <h1>Admin sign-in</h1>
      {services().settings.ADMIN_PASSWORD ? (
        <>
          {refused && <Outcome tone="bad">{explain(refused)}</Outcome>}
          <input type="hidden" name="next" value={queryParam("next")} />
          <label className="field">
            <span>Password</span>
            <input name="password" type="password" autoComplete="current-password" required />
          </label>
          <button className="button primary" type="submit">
            Sign in
          </button>
          <p className="muted small">
            The shop prints it as it starts. Set <code>ADMIN_PASSWORD</code> to choose your own.
          </p>
        </>
      ) : (
        <p className="notice warn">
          Browser sign-in is off. Set <code>ADMIN_PASSWORD</code> and restart the shop.
        </p>
      )}
    </form>
  );
}

/** `refused` is the status of the last try, or `signed-out` after an action that needed a session. */
function explain(refused: string): string {
  if (refused === "signed-out") return "Your session has ended, so that was not done. Sign in, and try it again.";
  if (refused === "429") return `Too many failed sign-ins. Try again in ${THROTTLE_MINUTES} minutes.`;
  return refused === "401" || refused === "400"
    ? "The password is wrong."
    : "The shop could not sign you in. Try again.";
}
