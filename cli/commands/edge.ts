import { setTimeout as sleep } from "node:timers/promises";
import { readSettings } from "@/lib/platform/settings";
import { ensurePrograms } from "@/lib/system/install";
import { assertCanListen } from "@/lib/system/ports";
import { stopRequested } from "@/lib/system/signals";
import { originAddresses } from "../stack/origin-addresses";
import { startEdge } from "../stack/servers";

const LOOKUP_MS = 2000;

export async function run(): Promise<void> {
  const { EDGE, HOST, PORT, ORIGIN_URLS, PURGE_TOKEN } = readSettings();
  if (!ORIGIN_URLS?.length || !PURGE_TOKEN) throw new Error("edge needs ORIGIN_URLS and PURGE_TOKEN");
  await assertCanListen(PORT, HOST);
  if (EDGE === "varnish") await ensurePrograms(["varnish", "varnish-modules"]);
  // Varnish looks a name up only when it starts, so it is started again when an origin moves, as a new container may.
  const findOrigins = EDGE === "varnish" ? originAddresses(ORIGIN_URLS) : async () => ORIGIN_URLS;
  let origins = (await findOrigins()).join();
  if (!origins) throw new Error("none of the hosts in ORIGIN_URLS can be found");
  let edge = await startEdge({ ORIGIN_URLS: origins }, { restart: true });
  const stopping = new AbortController();
  void stopRequested().then(() => stopping.abort());
  console.log(`The edge is ready on port ${PORT}.`);
  while (await sleep(LOOKUP_MS, true, { signal: stopping.signal }).catch(() => false)) {
    const current = (await findOrigins()).join();
    if (current === origins) continue;
    origins = current;
    console.log(`The origins have moved to ${origins}, so the edge starts again.`);
    await edge.stop();
    edge = await startEdge({ ORIGIN_URLS: origins }, { restart: true });
  }
  await edge.stop();
}
