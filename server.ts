/** The origin: a thin HTTP server that applies the cache policy, and answers the hot requests before Next.js is entered. */
import { once } from "node:events";
import { createServer } from "node:http";
import { setFlagsFromString } from "node:v8";
import { endSessionsOfOldPassword } from "@/lib/accounts/admin-password";
import { publishBuild } from "@/lib/origin/assets";
import { createHandler } from "@/lib/origin/handler";
import { DEV, startNext } from "@/lib/origin/next";
import { closeShop, openShop } from "@/lib/origin/open";
import { giveNotice } from "@/lib/origin/operations";
import { setShop } from "@/lib/origin/services";
import { WORKERS } from "@/lib/origin/workers";
import { readBuiltAssets } from "@/lib/platform/assets/build";
import { drain } from "@/lib/platform/http/drain";
import { rootCause } from "@/lib/platform/http/failure";
import { captureConsole } from "@/lib/platform/log";
import { readSettings } from "@/lib/platform/settings";

// On a large machine V8 lets the heap reach four times its live size before it collects, and renders soon fill that.
setFlagsFromString("--heap-growing-percent=100");

async function serve(): Promise<void> {
  const shop = await openShop(readSettings());
  setShop(shop);
  await endSessionsOfOldPassword(shop);
  // Idle connections outlast the edge's, so that the edge never reuses one that is closing.
  const server = createServer({
    keepAliveTimeout: 75_000,
    headersTimeout: 15_000,
    requestTimeout: 120_000,
    connectionsCheckingInterval: 5000,
  });
  const app = await startNext(server);
  if (!DEV) await publishBuild(shop, await readBuiltAssets());
  const workers = WORKERS.map((start) => start(shop));

  const { PORT, HOST } = shop.settings;
  await once(
    server.on("request", createHandler(shop, app)).listen({ port: PORT, host: HOST, backlog: 4096 }),
    "listening",
  );
  if (!DEV) captureConsole(shop.log);
  shop.log.info({ port: PORT, build: app.buildId() }, "listening");

  // The listeners stay, so that a second signal does not cut the shutdown short.
  await new Promise((resolve) => process.on("SIGTERM", resolve).on("SIGINT", resolve));
  await giveNotice(shop);
  await drain(server);
  await Promise.all(workers.map((worker) => worker.stop()));
  await closeShop(shop);
  shop.log.info("stopped");
}

try {
  await serve();
  process.exit(0);
} catch (error) {
  const { message, code } = rootCause(error);
  console.error(`The origin stopped: ${message || code}`);
  process.exit(1);
}
