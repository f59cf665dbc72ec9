import type { ReactNode } from "react";
import { Brand } from "@/components/frame/brand";
import { pathTo } from "@/lib/routes";
import { LeaveGuard } from "./leave-guard";
import { ADMIN_NAV } from "./nav";
import "./frame.css";

interface Props {
  signedIn: boolean;
  path: string;
  children: ReactNode;
}

export function AdminFrame({ signedIn, path, children }: Props): ReactNode {
  const current = ADMIN_NAV.findLast(({ href }) => `${path}/`.startsWith(`${href}/`));
  return (
    <>
      <header className="admin-bar">
        <div className="container">
          <a className="admin-brand" href={pathTo("home", "en")}>
            <Brand height={28} />
          </a>
          {signedIn && (
            <>
              <nav aria-label="Admin">
                {ADMIN_NAV.map((entry) => (
                  <a key={entry.href} href={entry.href} aria-current={entry === current ? "page" : undefined}>
                    {entry.label}
                  </a>
                ))}
              </nav>
              <form method="post" action="/api/admin/sign-out">
                <button type="submit">Sign out</button>
                <button type="submit" name="sessions" value="all">
                  End all sessions
                </button>
              </form>
            </>
          )}
        </div>
      </header>
      <main className="container admin-main">{children}</main>
      {signedIn && <LeaveGuard />}
    </>
  );
}
