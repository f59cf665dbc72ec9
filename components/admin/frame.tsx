import type { ReactNode } from "react";
import { Brand } from "@/components/frame/brand";
import { pathTo } from "@/lib/routes";
import "./frame.css";

/** The admin's sections, in the order shown. */
const ADMIN_NAV = [
  { href: "/admin", label: "Dashboard" },
  { href: "/admin/jobs", label: "Price jobs" },
  { href: "/admin/products", label: "Products" },
  { href: "/admin/categories", label: "Categories" },
  { href: "/admin/imports", label: "Import" },
  { href: "/admin/orders", label: "Orders" },
  { href: "/admin/refunds", label: "Refunds" },
  { href: "/admin/delivery", label: "Delivery" },
  { href: "/admin/mail", label: "Mail" },
  { href: "/admin/pages", label: "Pages" },
  { href: "/admin/settings", label: "Settings" },
  { href: "/admin/purge", label: "Purge" },
  { href: "/admin/lab", label: "Lab" },
] as const;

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
    </>
  );
}
