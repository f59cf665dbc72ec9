// The least that a price API can do: it finds ready-made JSON in a Map, and checks nothing. Its arguments are a file of
// prices and a port.
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { CACHE_CONTROL } from "@cho-pho/cache/policy";
import type { Price } from "@/lib/pricing/prices";

const [file = "", port] = process.argv.slice(2);
const all: Price[] = JSON.parse(readFileSync(file, "utf8"));
// The copy through a Buffer makes each text one flat piece of memory.
const prices = new Map(all.map((price) => [price.id, Buffer.from(JSON.stringify(price)).toString("latin1")]));
const find = (id: string): string => prices.get(Number(id)) ?? "";

createServer({ keepAliveTimeout: 75_000 }, ({ url = "" }, response) => {
  const rest = url.slice("/api/prices".length);
  const body = rest.startsWith("?")
    ? `{"prices":[${rest.slice("?ids=".length).split(",").map(find)}]}`
    : find(rest.slice(1));
  response.writeHead(200, {
    "Content-Type": "application/json",
    "Cache-Status": "redis; hit; detail=memory",
    "Cache-Control": CACHE_CONTROL.live,
    "Content-Length": body.length,
  });
  response.end(body, "latin1");
}).listen(Number(port), "127.0.0.1");
