import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { EntryView } from "@/components/selling/entry-view";
import { PrivatePage } from "@/components/selling/private-page";
import { nextPagePath, parseNextPage } from "@/lib/accounts/next-page";
import { shopperPage } from "@/lib/cart/shopper-page";
import { queryParam } from "@/lib/http/query";
import { hasGuestOrder } from "@/lib/orders/guest";
import { shop } from "@/lib/shop";

/** What /sign-in and /register share. */
export async function EntryPage({ way }: { way: "signIn" | "register" }): Promise<ReactNode> {
  const page = await shopperPage("account");
  const next = parseNextPage(queryParam("next"));
  if (page.shopper.session) redirect(nextPagePath(next, page.locale));
  return (
    <PrivatePage>
      <EntryView {...page} way={way} next={next} hasGuestOrders={await hasGuestOrder(shop().sql, page.shopper)} />
    </PrivatePage>
  );
}
