import { afterEach, expect, test } from "vitest";
import { readEdgeStats } from "@/learn/dashboard/edge-stats";
import type { Dashboard } from "@/learn/dashboard/read";
import { readSecrets } from "@/lib/system/secrets";
import { eventually } from "../support/eventually";
import { adminHeaders as headers, sql, stack, viaEdge, viaOrigin } from "../support/stack";

const dashboard = async (): Promise<Dashboard> => (await viaEdge("/api/admin/dashboard", { headers })).json();
const start = (order: object) =>
  viaOrigin("/api/admin/traffic", { method: "POST", headers, body: JSON.stringify(order) });
const stop = () => viaOrigin("/api/admin/traffic", { method: "DELETE", headers }, 1);

async function edgeRequests(): Promise<number> {
  const stats = await readEdgeStats({ PURGE_URLS: [stack.edgeUrl], ...readSecrets(stack.dataDir) });
  return Number(stats?.hits) + Number(stats?.misses);
}

afterEach(stop);

test("shoppers started on one origin fill the charts, and the other origin stops them", async () => {
  const before = await edgeRequests();
  const { to: startedAt } = await dashboard();
  expect((await start({ rate: 5, seconds: 600 })).status).toBe(202);
  expect((await start({})).status).toBe(409);
  await eventually(async () => {
    const ticks = (await dashboard()).ticks.filter(({ at }) => at > startedAt);
    expect(ticks.some((tick) => tick.origins === 2 && tick.edgeRequests && tick.redisHitRatio !== null)).toBe(true);
    expect(ticks.some((tick) => tick.expiries !== null && tick.evictions === 0 && tick.outboxLagMs !== null)).toBe(
      true,
    );
  });

  const { secondsLeft, views } = await (await stop()).json();
  const { to: stoppedAt } = await dashboard();
  expect(secondsLeft).toBe(0);
  expect(views).toBeLessThanOrEqual(5 * Math.ceil((stoppedAt - startedAt) / 1000));
  await eventually(async () => expect((await dashboard()).ticks.at(-1)?.edgeRequests).toBe(0));
  expect((await dashboard()).traffic?.views).toBe(views);
  expect((await edgeRequests()) - before).toBe(views);
});

test("traffic ends by itself: the edge gets its views, and then no more", async () => {
  const before = await edgeRequests();
  // An origin looks for traffic once a second, so a shorter run could end unseen on a slow machine.
  await start({ rate: 3, seconds: 4 });
  await eventually(async () => expect((await dashboard()).traffic?.secondsLeft).toBe(0));
  const { to: endedAt } = await dashboard();
  await eventually(async () => {
    const { at = 0, edgeRequests: rate } = (await dashboard()).ticks.at(-1) ?? {};
    expect([at > endedAt, rate]).toEqual([true, 0]);
  });
  const { views = 0, failures } = (await dashboard()).traffic ?? {};
  expect(views).toSatisfy((count) => count >= 3 && count <= 12);
  expect([(await edgeRequests()) - before, failures]).toEqual([views, 0]);
});

test.each([{ rate: 0 }, { rate: 101 }, { rate: 1.5 }, { seconds: 601 }, { url: "/" }])(
  "%j is refused",
  async (order) => {
    const response = await start(order);
    expect([response.status, (await response.json()).detail]).toEqual([400, expect.stringMatching(/rate|seconds|url/)]);
  },
);

test("a span that is not kept is refused", async () => {
  expect((await viaEdge("/api/admin/dashboard?minutes=1e9", { headers })).status).toBe(400);
});

test("old samples are dropped", async () => {
  await sql`INSERT INTO dashboard_samples VALUES (now() - interval '17 minutes', gen_random_uuid(), '{}')`;
  const old = () => sql`SELECT FROM dashboard_samples WHERE taken_at < now() - interval '1019 seconds'`;
  await eventually(async () => expect(await old()).toHaveLength(0));
});
