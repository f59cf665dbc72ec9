import { idsFrom, warmPages } from "../answers";
import { type Row, times, whole } from "../report";
import type { Rig } from "../rig";
import { race } from "../wrk";

/** Hits on gzipped product pages, within their first lifetime, and then whole page views. */
export async function measureEdges(rig: Rig): Promise<Row[]> {
  const ids = idsFrom(1, 200);
  const visits = ids.map((id) => [`/products/${id}`]);
  const [embedded, varnish] = [await rig.edge("embedded", rig.origin), rig.stack.edgeUrl];
  for (const url of [embedded, varnish]) await warmPages(url, ids);
  const hits = await race({ embedded: { url: embedded, visits }, varnish: { url: varnish, visits } });
  const result = `${whole(hits.embedded)}/s: ${times(hits.embedded / hits.varnish)} Varnish's ${whole(hits.varnish)}`;
  const viewed = await warmPages(embedded, ids);
  const [page = "", prices = ""] = viewed[0] ?? [];
  const { ours, limit } = await race({
    ours: { url: embedded, visits: viewed, zipf: true },
    limit: { url: await rig.limit({ path: prices, prefix: "/api/" }, { path: page }), visits: viewed, zipf: true },
  });
  return [
    { measure: "Embedded edge, hits", target: "0.5× Varnish", result },
    {
      measure: "Page views on the stack of `npm start`",
      target: "0.65× the limit, with no edge",
      result: `${whole(ours / 2)}/s: ${times(ours / limit)} the limit's ${whole(limit / 2)}`,
    },
  ];
}
