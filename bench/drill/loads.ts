import { randomInt, randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { type Cart, checkOut, fillCart } from "./clients";
import type { Flood } from "./flood";
import type { Target } from "./target";
import { PAGES } from "./traffic";

export interface LoadScene extends Target {
  flood: Flood;
  catalogSize: number;
  holdMs: number;
}

/** Resolves when the load ends. It throws if the shop did the load itself a harm that it must not. */
export type Load = (scene: LoadScene) => Promise<unknown>;

const MB = 2 ** 20;
/** The measured shoppers buy neither of these products. */
const [FIRST, SECOND] = [PAGES + 1, PAGES + 2];

/** Sends a file to the price-job API, again and again. It is a dry run, so that no price changes. */
function upload(makeFile: () => Buffer): Load {
  return ({ flood, stack, holdMs }) => {
    const init = { method: "POST", headers: { authorization: `Bearer ${stack.adminToken}` }, body: makeFile() };
    return flood.inLoops(1, holdMs / 2, async () => {
      await flood.send("/api/admin/price-jobs?dryRun=1", init);
      await sleep(500);
    });
  };
}

const csvOf = (cell: Buffer): Buffer => Buffer.concat([Buffer.from("sku,price\n"), cell, Buffer.from(",1000\n")]);

function nestedJson(depth: number): Buffer {
  return Buffer.concat([
    Buffer.from('{"select":'),
    Buffer.alloc(depth, "["),
    Buffer.alloc(depth, "]"),
    Buffer.from("}"),
  ]);
}

export const LOADS: Record<string, Load> = {
  "No load": ({ holdMs }) => sleep(holdMs / 2),
  "300 unknown URLs a second": ({ flood, holdMs, catalogSize }) =>
    flood.atRate(300, 1.5 * holdMs, (n) => (n % 2 ? `/${randomUUID()}` : `/products/${2 * catalogSize + n}`)),
  async "500 distinct searches a second"({ flood, sql, holdMs }) {
    const words = await sql<{ word: string }[]>`
      SELECT DISTINCT word FROM products, regexp_split_to_table(lower(name), ' ') AS word
      WHERE id <= 2000 AND length(word) > 2`;
    const wordAt = (place: number): string => words[Math.floor(place) % words.length]?.word ?? "";
    await flood.atRate(
      500,
      holdMs,
      (n) => `/search?q=${encodeURIComponent(`${wordAt(n)} ${wordAt(n + n / words.length)}`)}`,
    );
  },
  async "30 buyers of a locked product"({ flood, sql, stack, holdMs }) {
    const carts: Cart[] = [];
    for (let n = 0; n < 30; n++) carts.push(await fillCart(stack.edgeUrl, [FIRST]));
    await sql.begin(async (tx) => {
      await tx`SELECT FROM products WHERE id = ${FIRST} FOR UPDATE`;
      for (const cart of carts)
        void flood.inLoops(1, holdMs, () => flood.count(checkOut(cart, flood.signal)).then(() => sleep(250)));
      await sleep(holdMs);
    });
  },
  "A transaction that locks in descending order": ({ flood, sql, stack, holdMs }) =>
    flood.inLoops(1, holdMs / 2, async () => {
      const cart = await fillCart(stack.edgeUrl, [FIRST, SECOND]);
      const { bought } = await sql.begin(async (tx) => {
        await tx`UPDATE products SET stock = stock + 1 WHERE id = ${SECOND}`;
        const bought = flood.count(checkOut(cart, flood.signal));
        // PostgreSQL looks for a deadlock once, a second into each wait. After that, only this transaction can find one.
        await sleep(1200);
        await tx`UPDATE products SET stock = stock + 1 WHERE id = ${FIRST}`;
        return { bought };
      });
      await bought;
    }),
  "100 connections ask for 200 prices": ({ flood, holdMs, catalogSize }) =>
    flood.inLoops(100, holdMs, () =>
      flood.send(`/api/prices?ids=${Array.from({ length: 200 }, () => randomInt(1, catalogSize + 1))}`),
    ),
  "20 connections fetch the feed": ({ flood, holdMs }) => flood.inLoops(20, holdMs, () => flood.send("/feed.xml")),
  "Uploads of a 60 MB row of commas": upload(() => csvOf(Buffer.alloc(60 * MB, ","))),
  "Uploads of a 40 MB cell": upload(() => csvOf(Buffer.alloc(40 * MB, "x"))),
  "Uploads of 8 MB of nested JSON": upload(() => nestedJson(4 * MB - 16)),
};
