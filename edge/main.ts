import { once } from "node:events";
import { drain } from "@/lib/platform/http/drain";
import { readSettings } from "@/lib/platform/settings";
import { createEdge } from "./server";

async function main(): Promise<void> {
  const { PORT, HOST, ORIGIN_URLS, PURGE_TOKEN, EDGE_MEMORY_MB } = readSettings();
  if (!ORIGIN_URLS?.length) throw new Error("ORIGIN_URLS must list at least one origin");
  const edge = createEdge({
    originUrls: ORIGIN_URLS,
    purgeToken: PURGE_TOKEN,
    memoryMb: EDGE_MEMORY_MB,
    webSockets: process.env.NODE_ENV === "development",
  });
  await once(edge.listen({ port: PORT, host: HOST, backlog: 4096 }), "listening");
  await Promise.race([once(process, "SIGTERM"), once(process, "SIGINT")]);
  await drain(edge);
}

main().then(
  () => process.exit(),
  (error: Error) => {
    console.error(`The edge cannot start: ${error.message}`);
    process.exit(1);
  },
);
