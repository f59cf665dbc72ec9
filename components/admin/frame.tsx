import type { ReactNode } from "react";
import { Brand } from "@/components/frame/brand";
import { pathTo } from "@/lib/routes";
import "./frame.css";

type Link = [href: string, label: string];

/** The bar shows each section's first page. The others are listed under the bar while the section is open. */
const SECTIONS: [Link, ...Link[]][] = [
  [["/admin", "Dashboard"]],
  [["/admin/jobs", "Price jobs"]],
  [["/admin/purge", "Purge"]],
  [["/admin/lab", "Lab"]],
  [
    ["/admin/products", "Products"],
    ["/admin/categories", "Categories"],
    ["/admin/imports", "Import"],
  ],
  [
    ["/admin/orders", "Orders"],
    ["/admin/refunds", "Refunds"],
    ["/admin/discounts", "Discounts"],
    ["/admin/mail", "Mail"],
  ],
  [
    ["/admin/settings", "Settings"],
    ["/admin/delivery", "Delivery"],
    ["/admin/pages", "Pages"],
  ],
];

interface Props {
  signedIn: boolean;
  path: string;
  children: ReactNode;
}

export function AdminFrame({ signedIn, path, children }: Props): ReactNode {
  const isOpen = ([href]: Link): boolean => `${path}/`.startsWith(`${href}/`);
  const section = SECTIONS.findLast((links) => links.some(isOpen)) ?? [];
  const anchor = (link: Link, isCurrent: boolean): ReactNode => (
    <a key={link[0]} href={link[0]} aria-current={isCurrent ? (isOpen(link) ? "page" : true) : undefined}>
      {link[1]}
    </a>
  );
  return (
    <>
      <header className="admin-bar">
        <div className="container">
          <a className="admin-brand" href={pathTo("home", "en")}>
            <Brand height={28} />
          </a>
          {signedIn && (
            <>
              <nav aria-label="Admin">{SECTIONS.map((links) => anchor(links[0], links === section))} </nav>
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
      {signedIn && section.length > 1 && (
        <nav className="container row admin-section" aria-label="Section">
          {section.map((link) => anchor(link, isOpen(link)))}
        </nav>
      )}
      <main className="container admin-main">{children}</main>
    </>
  );
}
