import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { shopperPage } from "@/app/_handlers/shopper-page";
import { EntryView } from "@/components/selling/entry-view";
import { PrivatePage } from "@/components/selling/private-page";
import { nextPagePath, parseNextPage } from "@/lib/accounts/next-page";
import { hasGuestOrder } from "@/lib/checkout/orders/guest";
import { services } from "@/lib/origin/services";
import { queryParam } from "@/lib/platform/http/query";

/** What /sign-in and /register share. */
export async function EntryPage({ way }: { way: "signIn" | "register" }): Promise<ReactNode> {
  const page = await shopperPage("account");
  const next = parseNextPage(queryParam("next"));
  if (page.shopper.session) redirect(nextPagePath(next, page.locale));
  return (
    <PrivatePage>
      <EntryView
        {...page}
        way={way}
        justReset={Boolean(queryParam("reset"))}
        next={next}
        hasGuestOrders={await hasGuestOrder(services().sql, page.shopper)}
      />
    </PrivatePage>
  );
}
