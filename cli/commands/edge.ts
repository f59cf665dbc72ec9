import { readSettings } from "@/lib/platform/settings";
import { startEdge } from "../stack/servers";
import { ensurePrograms } from "../system/install";
import { assertCanListen } from "../system/ports";
import { stopRequested } from "../system/signals";

export async function run(): Promise<void> {
  const { EDGE, HOST, PORT, ORIGIN_URLS, PURGE_TOKEN } = readSettings();
  if (!ORIGIN_URLS?.length || !PURGE_TOKEN) throw new Error("edge needs ORIGIN_URLS and PURGE_TOKEN");
  await assertCanListen(PORT, HOST);
  if (EDGE === "varnish") await ensurePrograms(["varnish", "varnish-modules"]);
  const edge = await startEdge({}, { restart: true });
  const stopping = stopRequested();
  console.log(`The edge is ready on port ${PORT}.`);
  await stopping;
  await edge.stop();
}
