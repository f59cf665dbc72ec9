import { api } from "@/app/_handlers/api";
import { readCart } from "@/lib/checkout/cart/read";
import { findShopper, ownerOf } from "@/lib/checkout/cart/shopper";
import { requireZone } from "@/lib/checkout/delivery/destination";
import { quotesFor } from "@/lib/checkout/delivery/quote";
import { readZones } from "@/lib/checkout/delivery/zones";
import { delivery } from "@/lib/checkout/orders/delivery";
import { parseInput } from "@/lib/platform/http/parse";

/** What the shopper's cart would cost in a country, by each method. */
export const GET = api(async (request, { sql, accounts }) => {
  const { country } = parseInput(
    delivery.pick({ country: true }),
    Object.fromEntries(new URL(request.url).searchParams),
  );
  const zone = requireZone(await readZones(sql), country);
  const { subtotal, saving } = await readCart(sql, ownerOf(await findShopper(accounts, request.headers)));
  const { needsEmail = false, needsPostcode = false } = zone ?? {};
  const { discount, discountCode } = saving;
  const quotes = quotesFor(zone, subtotal, saving);
  return Response.json({ subtotal, discount, discountCode, needsEmail, needsPostcode, quotes });
});
