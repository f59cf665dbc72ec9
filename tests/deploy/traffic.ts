import { setTimeout as sleep } from "node:timers/promises";
import { TRUST_MS } from "@cho-pho/cache";
import { Visitor } from "../support/visitor";
import { query } from "./support";

const PRODUCT = 7;

export interface Traffic {
  /** Ends it, and tells how many requests were made and which went wrong. */
  stop(): Promise<{ requests: number; failures: string[] }>;
}

/** Two shoppers an edge browse and fill carts without a pause to speak of, while plain SQL keeps raising a price. */
export async function startTraffic(edgeUrls: string[], databaseUrl: string): Promise<Traffic> {
  const commits: { price: number; at: number }[] = [];
  const failures: string[] = [];
  let requests = 0;
  let running = true;

  async function raisePrice(): Promise<void> {
    const price = 1_000_000 + commits.length * 1000;
    await query(databaseUrl, `UPDATE products SET price = ${price}, stock = 999 WHERE id = ${PRODUCT}`);
    commits.push({ price, at: performance.now() });
  }

  async function read(request: Promise<Response>): Promise<string> {
    requests++;
    const response = await request;
    const body = await response.text();
    if (!response.ok) throw new Error(`${response.status} for ${response.url}: ${body.slice(0, 200)}`);
    return body;
  }

  async function shop(edgeUrl: string): Promise<void> {
    const shopper = new Visitor(edgeUrl);
    await read(shopper.fetch(`/search?q=hat+${requests}`));
    await read(shopper.postJson("/api/cart", { productId: PRODUCT, quantity: 1 }));
    const oldest = commits.findLast(({ at }) => at < performance.now() - TRUST_MS)?.price ?? 0;
    const { listPrice } = JSON.parse(await read(shopper.fetch(`/api/prices/${PRODUCT}`)));
    if (!(listPrice >= oldest)) throw new Error(`the price was ${listPrice}, a second after it became ${oldest}`);
  }

  async function repeat(pauseMs: number, work: () => Promise<void>): Promise<void> {
    while (running) {
      await work().catch((error) => failures.push(`${error} ${error.cause ?? ""}`));
      await sleep(pauseMs);
    }
  }

  await raisePrice();
  const loops = [repeat(200, raisePrice), ...[...edgeUrls, ...edgeUrls].map((url) => repeat(50, () => shop(url)))];
  return {
    async stop() {
      running = false;
      await Promise.all(loops);
      return { requests, failures };
    },
  };
}
