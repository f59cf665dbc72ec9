import assert from "node:assert/strict";
import { join } from "node:path";
import { timed } from "@/learn/lab/rig/time";
import { withCleanUp } from "@/lib/system/clean-up";
import { removeDir, runCli, startStack, tempDir } from "@/tests/support/launch";
import { median, ms, whole } from "../../report";
import { Rig } from "../../rig";
import { type Prepare, requestsOf } from "./requests";

/** Each request is tried until it has had this many tries, or this much time. */
const TRIES = 9;
const BUDGET_MS = 3000;

async function medianTime(prepare: Prepare): Promise<number> {
  const timings: number[] = [];
  const deadline = performance.now() + BUDGET_MS;
  do {
    const send = await prepare();
    timings.push(
      await timed(async () => {
        const response = await send();
        if (!response.ok) assert.fail(`${response.url}: ${response.status} ${(await response.text()).slice(0, 300)}`);
        await response.body?.pipeTo(new WritableStream());
      }),
    );
  } while (timings.length < TRIES && performance.now() < deadline);
  return median(timings);
}

async function timeRequests(rig: Rig, wanted: RegExp): Promise<Record<string, number>> {
  // A process's first renders run unoptimised code, and a shop is past them within seconds of its start.
  for (let page = 0; page < 300; page++)
    await (await fetch(`${rig.origin}/search?q=${page % 2 ? "non" : "tra"}`)).text();
  const timings: Record<string, number> = {};
  for (const [name, prepare] of Object.entries(requestsOf(rig)))
    if (wanted.test(name)) timings[name] = await medianTime(prepare);
  return timings;
}

/** On a data folder of its own, with the code already built. */
async function timeCommands(size: number): Promise<Record<string, number>> {
  const dir = tempDir();
  const env = { DATA_DIR: join(dir, "data"), CATALOG_SIZE: String(size) };
  const file = join(dir, "shop.backup");
  const run = (args: string[], DATA_DIR = env.DATA_DIR): Promise<number> =>
    timed(async () => {
      const { code, output } = await runCli(args, { DATA_DIR });
      assert.equal(code, 0, output);
    });
  async function start(): Promise<number> {
    const startedAt = performance.now();
    const stack = await startStack(env);
    const readyAfter = performance.now() - startedAt;
    await stack.stop();
    return readyAfter;
  }
  try {
    return {
      "`start`, seeding": await start(),
      "`start`, again": await start(),
      "`backup`": await run(["backup", file]),
      "`restore`": await run(["restore", file], join(dir, "restored")),
    };
  } finally {
    removeDir(dir);
  }
}

/** Makes every four products that stand together in a category the sizes of one. */
async function regroup({ sql }: Rig): Promise<void> {
  await sql`
    WITH fours AS (
      SELECT id, name, name_en, 1000000 + place / 4 AS group_id, place % 4 AS size
      FROM (SELECT *, row_number() OVER (ORDER BY category_id, name, id) - 1 AS place FROM products WHERE group_id IS NULL) AS ordered
    ),
    made AS (INSERT INTO product_groups SELECT group_id, 'group-' || group_id, name, name_en, '{Size}' FROM fours WHERE size = 0)
    UPDATE products p SET group_id = f.group_id, options = ARRAY[('{S,M,L,XL}'::text[])[size + 1]] FROM fours f WHERE f.id = p.id`;
  await sql`VACUUM ANALYZE`;
}

/** The requests whose time depends on the number of matches, and of variants among them. */
const LISTINGS = /^(Category|Sale|Search|Suggestions)/;

/** Every page, API and command. */
export const measureWide = (rig: Rig): Promise<object[]> => atTwoSizes(rig, /./, timeCommands);

export const measureListings = (rig: Rig): Promise<object[]> => atTwoSizes(rig, LISTINGS, async () => ({}));

/** On the catalogue, and on one ten times its size, which is then regrouped. */
async function atTwoSizes(rig: Rig, wanted: RegExp, commands: typeof timeCommands): Promise<object[]> {
  const [size, tenfold] = [rig.size, rig.size * 10];
  const small = { ...(await timeRequests(rig, wanted)), ...(await commands(size)) };
  const [large, grouped] = await withCleanUp(async (defer) => {
    const big = await Rig.start(tenfold);
    defer(() => big.stop());
    return [await timeRequests(big, wanted), await regroup(big).then(() => timeRequests(big, LISTINGS))];
  });
  Object.assign(large, await commands(tenfold));
  return Object.entries(small).map(([work, time]) => ({
    work,
    [`${whole(size)} products`]: ms(time),
    [`${whole(tenfold)} products`]: ms(large[work] as number),
    "in groups of four": grouped[work] ? ms(grouped[work]) : "",
  }));
}
