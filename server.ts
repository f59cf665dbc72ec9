/** The origin: a thin HTTP server that applies the cache policy, and answers the hot requests before Next.js is entered. */

import { once } from "node:events";
import { createServer } from "node:http";
import { setFlagsFromString } from "node:v8";
import { startSampler } from "@/learn/dashboard/samples";
import { startShoppers } from "@/learn/dashboard/shoppers";
import { startLabRunner } from "@/learn/lab/runner";
import { publishBuild } from "@/lib/origin/assets";
import { handleRequests } from "@/lib/origin/handler";
import { DEV, startNext } from "@/lib/origin/next";
import { closeServices, openServices } from "@/lib/origin/open";
import { failHealthChecks } from "@/lib/origin/operations";
import { provideServices } from "@/lib/origin/services";
import { startWorkers } from "@/lib/origin/workers";
import { readBuiltAssets } from "@/lib/platform/assets/build";
import { drain } from "@/lib/platform/http/drain";
import { rootCause } from "@/lib/platform/http/failure";
import { captureConsole } from "@/lib/platform/log";
import { readSettings } from "@/lib/platform/settings";

// On a large machine V8 lets the heap reach four times its live size before it collects, and renders soon fill that.
setFlagsFromString("--heap-growing-percent=100");
// Requests that wait for a render live long. V8 would conclude that all requests do, and put each price request in the
// old heap, which costs a quarter of its speed.
setFlagsFromString("--no-allocation-site-pretenuring");

async function serve(): Promise<void> {
  const services = await openServices(readSettings());
  provideServices(services);
  // Idle connections outlast the edge's, so that the edge never reuses one that is closing.
  const server = createServer({
    keepAliveTimeout: 75_000,
    headersTimeout: 15_000,
    requestTimeout: 120_000,
    connectionsCheckingInterval: 5000,
  });
  const app = await startNext(server);
  if (!DEV) await publishBuild(services.sql, await readBuiltAssets());
  const workers = [
    ...startWorkers(services),
    startSampler(services),
    startShoppers(services),
    startLabRunner(services),
  ];

  const { PORT, HOST } = services.settings;
  handleRequests(server, services, app);
  await once(server.listen({ port: PORT, host: HOST, backlog: 4096 }), "listening");
  if (!DEV) captureConsole(services.log);
  services.log.info({ port: PORT, build: app.buildId() }, "listening");

  // The listeners stay, so that a second signal does not cut the shutdown short.
  await new Promise((resolve) => process.on("SIGTERM", resolve).on("SIGINT", resolve));
  await failHealthChecks();
  await drain(server);
  await Promise.all(workers.map((worker) => worker.stop()));
  await closeServices(services);
  services.log.info("stopped");
}

try {
  await serve();
  process.exit(0);
} catch (error) {
  const { message, code } = rootCause(error);
  console.error(`The origin stopped: ${message || code}`);
  process.exit(1);
}
