import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { Redis } from "ioredis";
import { afterAll, beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { tags } from "@/lib/catalog/tags";
import { planRule } from "@/lib/price-jobs/plan-rule";
import { priceEvents, priceSteps } from "@/lib/price-jobs/price-history";
import { changesOfJob, jobsBetween } from "@/lib/price-jobs/queries";
import { eventually } from "../support/eventually";
import { jobsApi } from "../support/jobs";
import { adminHeaders, sql, stack, viaEdge } from "../support/stack";

const { post, get, start, run, reached, undo } = jobsApi();
const ids = [7_000_001, 7_000_002, 7_000_003];
const [A, B, C] = ids as [number, number, number];
const LIST = [100_000, 250_000, 33_333];
const select = { ids };

const removeProducts = () => sql`DELETE FROM products WHERE id BETWEEN ${A} AND ${A + 100}`;
const inSeconds = (seconds: number) => new Date(Date.now() + seconds * 1000).toISOString();
const offers = async () => (await (await viaEdge(`/api/prices?ids=${ids}`)).json()).prices;
const prices = async () => (await offers()).map(({ price }: { price: number }) => price);
const countJobs = async () => (await sql`SELECT FROM price_jobs`).count;

afterAll(removeProducts);
beforeEach(async () => {
  await removeProducts();
  await sql`
    INSERT INTO products (id, sku, name, category_id, price, stock)
    SELECT id, 'JOB-' || n, 'Chổi lông gà zzjob', 40, price, 5
    FROM unnest(${ids}::integer[], ${LIST}::bigint[]) WITH ORDINALITY AS fresh (id, price, n)`;
  await eventually(async () => expect(await prices()).toEqual(LIST));
});

describe("a permanent change", () => {
  test("is served as soon as it is done, and purges no product page", async () => {
    const job = await run({ select, change: { percent: -20 }, roundTo: 1000 });
    expect(await prices()).toEqual([80_000, 200_000, 27_000]);
    expect(job).toMatchObject({ total: 3, done: 3, createdBy: "API token" });
    expect(job.caches).toMatchObject({
      keysInvalidated: 5,
      tagsPurged: ["offers-40", "offers-all"],
      productPagesPurged: 0,
    });
    await eventually(async () => expect((await get(job.id)).caches.freshAfterMs).toBeGreaterThan(0));
    expect((await jobsBetween(sql, new Date(inSeconds(-600)), new Date())).at(-1)?.id).toBe(job.id);
  });

  test("has a preview that writes nothing, and warns of more than half", async () => {
    const before = await countJobs();
    const { status, body } = await post("?dryRun=1", { select, change: { price: 50_000 } });
    expect(status).toBe(200);
    expect(body).toMatchObject({
      total: 3,
      skipped: [],
      warnings: [expect.stringMatching(/2 products.*more than half/)],
    });
    expect(body.changes[0]).toMatchObject({ id: A, sku: "JOB-1", from: 100_000, to: 50_000 });
    expect([await countJobs(), await prices()]).toEqual([before, LIST]);
  });

  test("selects by SKU, search, category or all", async () => {
    await sql`UPDATE products SET archived = true WHERE id = ${C}`;
    const preview = async (select: object) => (await post("?dryRun=1", { select, change: { amount: 1 } })).body;
    const count = async (category?: number) =>
      (await sql`SELECT FROM products WHERE NOT archived ${category ? sql`AND category_id = ${category}` : sql``}`)
        .count;
    expect((await preview({ skus: [" job-3", "JOB-1", "JOB-1"] })).changes).toMatchObject([{ id: A }, { id: C }]);
    expect((await preview({ search: "choi zzjob" })).changes).toMatchObject([{ id: A }, { id: B }]);
    expect((await preview({ category: "hats" })).total).toBe(await count(2));
    expect(await preview({ all: true })).toMatchObject({ total: await count(), changes: { length: 1000 } });
  });

  test("selects variants by option, in any case", async () => {
    const [{ id }] = await sql`
      INSERT INTO product_groups (slug, name, option_names) VALUES ('zzjob', 'Chổi', '{Cán,Màu}') RETURNING id`;
    onTestFinished(async () => void (await sql`DELETE FROM product_groups WHERE id = ${id}`));
    await sql`
      UPDATE products SET group_id = ${id},
        options = CASE id WHEN ${A} THEN '{L,Đỏ}'::text[] WHEN ${B} THEN '{XL,L}' ELSE '{l,Xanh}' END
      WHERE id = ANY(${ids})`;
    const preview = (withOptions: object) =>
      post("?dryRun=1", { select: { all: true }, withOptions, change: { percent: -10 }, ending: 9000 });
    expect((await preview({ CÁN: ["L"] })).body).toMatchObject({
      description: "−10% on all products with CÁN L, rounded to end in ₫9,000",
      changes: [
        { id: A, to: 89_000 },
        { id: C, to: 29_000 },
      ],
    });
    expect((await preview({ Cán: ["L", "XL"], Màu: ["đỏ", "L"] })).body.changes).toMatchObject([{ id: A }, { id: B }]);
    expect(await preview({ Cán: ["Xanh"] })).toMatchObject({
      status: 422,
      body: { detail: expect.stringContaining('"Xanh"') },
    });
  });

  test("rounds to the nearest price with an ending, and never against its direction", async () => {
    const cases = fc.tuple(
      fc.array(fc.oneof(fc.integer({ min: 1, max: 30_000 }), fc.integer({ min: 1, max: 1e9 })), {
        minLength: 3,
        maxLength: 3,
      }),
      fc.oneof(fc.integer({ min: -5, max: 5 }), fc.integer({ min: -99, max: 200 })),
      fc.constantFrom([99, 100], [10, 100], [9000, 10_000], [500, 1000]),
    );
    const outcomes = new Set();
    for (const [list, percent, [ending, step]] of fc.sample(cases, { seed: 26, numRuns: 60 })) {
      await sql`UPDATE products SET price = (${list}::bigint[])[id - ${A} + 1] WHERE id = ANY(${ids})`;
      const plan = await planRule(
        sql,
        { select, change: { percent }, ending },
        { startsAt: null, endsAt: null, now: 0 },
      );
      for (const [index, from] of list.entries()) {
        const hundredths = from * (100 + percent);
        const nearest = ending + step * Math.max(0, Math.round((hundredths - 100 * ending) / (100 * step)));
        const isWrongWay = (nearest - from) * percent < 0;
        expect(plan.changes.find(({ id }) => id === ids[index])?.to).toBe(isWrongWay ? undefined : nearest);
        expect(plan.skipped.some((one) => "id" in one && one.id === ids[index])).toBe(isWrongWay);
        outcomes.add(isWrongWay);
      }
    }
    expect(outcomes.size).toBe(2);
  });

  test("is worked out exactly, with halves rounded up", async () => {
    const cases = fc.tuple(
      fc.integer({ min: 1, max: 1e10 }),
      fc.integer({ min: -9999, max: 20_000 }),
      fc.constantFrom(1, 500, 1000),
    );
    for (const [price, hundredths, roundTo] of [
      [1050, -1000, 10],
      [5, 1000, 1],
      ...fc.sample(cases, { seed: 4, numRuns: 100 }),
    ] as const) {
      const step = BigInt(roundTo) * 10_000n;
      const exact = ((BigInt(price) * BigInt(10_000 + hundredths) + step / 2n) / step) * BigInt(roundTo);
      const [row] =
        await sql`SELECT changed_price(${price}, ${sql.json({ percent: hundredths / 100, roundTo })}) AS price`;
      expect(row?.price).toBe(Number(exact));
    }
  });

  test.each<[string, unknown, number, RegExp]>([
    ["", { select, change: { percent: -100 } }, 422, /JOB-1 .* above zero/],
    ["", { select, change: { amount: -33_333 } }, 422, /JOB-3 .* above zero/],
    ["", { select, change: { price: 400 }, roundTo: 1000 }, 422, /above zero/],
    ["", { select, change: { percent: -100 }, ending: 10 }, 422, /above zero/],
    ["", { select, change: { percent: -5 }, roundTo: 100, ending: 100 }, 400, /ending: must be less/],
    ["", { select, withOptions: {}, change: { percent: -5 } }, 400, /withOptions: must name/],
    ["", { select, change: { amount: 1e10 } }, 422, /highest price/],
    ["", { select, change: { price: 9.5 } }, 400, /change.price: must be a whole number/],
    ["", { select, change: { percent: 5, amount: 5 } }, 400, /change: must have exactly one/],
    ["", { change: { percent: 5 } }, 400, /select: must have exactly one/],
    ["", { select, change: { percent: -5 }, endAt: "2099-01-01" }, 400, /endAt/],
    ["", { select, change: { percent: -5 }, startsAt: "soon" }, 400, /startsAt: "soon" is not a date/],
    ["", { select, change: { percent: -5 }, endsAt: "2020-01-01" }, 422, /already passed/],
    ["", { select, change: { percent: 5 }, endsAt: "2099-01-01" }, 422, /must lower prices/],
    ["", { select: { ids: [A, 7_000_099] }, change: { percent: 5 } }, 422, /id 7000099/],
    ["", { select: { category: "no-such" }, change: { percent: 5 } }, 422, /no category/],
    ["", { select: { search: "a\0" }, change: { percent: 5 } }, 400, /NUL/],
    ["?dryrun=1", { select, change: { percent: 5 } }, 400, /dryrun/],
    ["", '{"select":', 400, /not valid JSON/],
    ["", "", 400, /no body/],
    ["/x/undo", "", 400, /job id/],
    ["/999999/cancel", "", 404, /no price job/],
  ])("refuses %s %j", async (rest, content, status, cause) => {
    expect(await post(rest, content)).toMatchObject({ status, body: { detail: expect.stringMatching(cause) } });
  });

  test("starts once for one Idempotency-Key", async () => {
    const headers = { "idempotency-key": crypto.randomUUID() };
    const send = (percent: number) => post("", { select, change: { percent } }, headers);
    const answers = await Promise.all([1, 2, 3, 4].map(() => send(-10)));
    const { id } = await reached(answers[0]?.body.id);
    expect([...answers, await send(-10)].map(({ body }) => body.id)).toEqual(Array(5).fill(id));
    expect(await prices()).toEqual([90_000, 225_000, 30_000]);
    expect((await send(-20)).status).toBe(422);
  });

  test("when scheduled, applies to the price at that time", async () => {
    const job = await start({ select, change: { amount: -30_000 }, startsAt: inSeconds(3600) });
    expect(job.status).toBe("scheduled");
    await sql`UPDATE products SET price = CASE id WHEN ${A} THEN 130000 ELSE 20000 END WHERE id IN (${A}, ${C})`;
    await sql`UPDATE price_jobs SET run_at = now(), starts_at = now() WHERE id = ${job.id}`;
    expect((await reached(job.id)).skipped).toEqual([{ id: C, sku: "JOB-3", reason: "would now cost zero or less" }]);
    expect(await prices()).toEqual([100_000, 220_000, 20_000]);
  });

  test("can be cancelled before it runs, and not after", async () => {
    const { id } = await start({ select, change: { percent: 5 }, startsAt: inSeconds(3600) });
    expect((await post(`/${id}/undo`)).status).toBe(409);
    expect((await post(`/${id}/cancel`)).body).toMatchObject({ id, status: "cancelled", done: 0 });
    const done = await run({ select, change: { amount: 1 } });
    expect((await post(`/${done.id}/cancel`)).status).toBe(409);
  });

  test("is undone, except where the price has changed since", async () => {
    const job = await run({ select, change: { percent: -20 }, roundTo: 1000 });
    await sql`UPDATE products SET price = 7000 WHERE id = ${B}`;
    const reversal = await undo(job.id);
    expect(reversal).toMatchObject({ undoes: job.id, skipped: [{ id: B, sku: "JOB-2" }] });
    expect(await prices()).toEqual([100_000, 7000, 33_333]);
    expect((await undo(job.id)).id).toBe(reversal.id);
  });

  test("is not marked undone by an undo that could restore nothing", async () => {
    const first = await run({ select, change: { amount: 1000 } });
    const second = await run({ select, change: { amount: 500 } });
    const refusal = await post(`/${first.id}/undo`);
    expect([refusal.status, refusal.body.detail]).toEqual([
      409,
      expect.stringContaining(`Undo job ${second.id} first`),
    ]);
    expect(await get(first.id)).toMatchObject({ undoneBy: null, canUndo: true });
    await undo(second.id);
    await undo(first.id);
    expect(await prices()).toEqual(LIST);
  });

  test("that is partly undone can have the rest undone later, and only the rest", async () => {
    const first = await run({ select, change: { amount: 1000 } });
    const second = await run({ select: { ids: [B] }, change: { amount: 500 } });
    const part = await undo(first.id);
    expect(await get(first.id)).toMatchObject({ undoneBy: part.id, partlyUndone: true, canUndo: true });
    await undo(second.id);
    await sql`UPDATE products SET price = 101000 WHERE id = ${A}`;
    const rest = await undo(first.id);
    expect(rest).toMatchObject({ total: 1, skipped: [] });
    expect(await prices()).toEqual([101_000, 250_000, 33_333]);
    expect(await get(first.id)).toMatchObject({ undoneBy: rest.id, partlyUndone: false, canUndo: false });
  });

  test("is in force again when its undo is undone", async () => {
    const job = await run({ select, change: { amount: 1000 } });
    const reversal = await undo(job.id);
    await undo(reversal.id);
    expect(await prices()).toEqual([101_000, 251_000, 34_333]);
    expect(await get(job.id)).toMatchObject({ undoneBy: null, partlyUndone: false, canUndo: true });
    const answers = await Promise.all([1, 2, 3].map(() => undo(job.id)));
    expect(new Set([reversal, ...answers].map(({ id }) => id)).size).toBe(2);
    expect(await prices()).toEqual(LIST);
  });

  test("started from a preview is refused if prices have moved, with a preview that does start", async () => {
    const job = { select, change: { percent: -10 } };
    const { fingerprint } = (await post("?dryRun=1", job)).body;
    await run({ select: { ids: [B] }, change: { price: 200_000 } });
    const { status, body } = await post(`?fingerprint=${fingerprint}`, job);
    expect([status, body.preview.changes[1].to, await prices()]).toEqual([409, 180_000, [100_000, 200_000, 33_333]]);
    await run(job, `?fingerprint=${body.preview.fingerprint}`);
    expect(await prices()).toEqual([90_000, 180_000, 30_000]);
  });

  test("started from a preview skips a price that moves before the job reaches it", async () => {
    const job = { select, change: { percent: -10 } };
    const { fingerprint } = (await post("?dryRun=1", job)).body;
    const { id } = await sql.begin(async (tx) => {
      await tx`UPDATE products SET price = 200000 WHERE id = ${B}`;
      return start(job, `?fingerprint=${fingerprint}`);
    });
    expect((await reached(id)).skipped).toMatchObject([{ id: B }]);
    expect(await prices()).toEqual([90_000, 200_000, 30_000]);
  });

  test("is never rounded against its direction, in the preview or when it runs later", async () => {
    const rise = await post("?dryRun=1", { select, change: { percent: 1 }, roundTo: 10_000 });
    expect(rise.body.skipped).toEqual([{ id: C, sku: "JOB-3", reason: "would become cheaper once rounded" }]);
    expect(rise.body.warnings).toContainEqual(expect.stringMatching(/1 product, rounding/));
    const cut = await start({ select, change: { percent: -5 }, roundTo: 10_000, startsAt: inSeconds(3600) });
    await sql`UPDATE products SET price = 19000 WHERE id = ${A}`;
    await sql`UPDATE price_jobs SET run_at = now(), starts_at = now() WHERE id = ${cut.id}`;
    expect((await reached(cut.id)).skipped).toMatchObject([{ id: A, reason: "would become dearer once rounded" }]);
    expect(await prices()).toEqual([19_000, 240_000, 30_000]);
  });

  test("fails with the cause if the database refuses it", async () => {
    await sql`ALTER TABLE products ADD CONSTRAINT unlucky CHECK (price <> 1313) NOT VALID`;
    try {
      const { id } = await start({ select, change: { price: 1313 } });
      expect((await reached(id, "failed")).error).toMatch(/unlucky/);
    } finally {
      await sql`ALTER TABLE products DROP CONSTRAINT unlucky`;
    }
  });
});

describe("a sale", () => {
  test("starts and ends for all its products at once, with no write and no cache miss", async () => {
    const [startsAt, endsAt] = [inSeconds(2), inSeconds(5)];
    const job = await start({ select, change: { price: 20_000 }, startsAt, endsAt });
    await eventually(async () =>
      expect((await viaEdge(`/api/prices?ids=${ids}`)).headers.get("cache-status")).toContain("redis; hit"),
    );
    const versions = () => sql`
      SELECT xmin::text FROM sale_prices WHERE job_id = ${job.id} UNION ALL SELECT xmin::text FROM products WHERE id = ANY(${ids})`;
    const redis = new Redis(stack.redisUrl);
    onTestFinished(() => redis.disconnect());
    // A miss would store the record anew, with another expiry.
    const expiry = async () => redis.pexpiretime((await redis.keys(`cho-pho:*${tags.price(A)}#*`))[0] as string);
    const [written, cachedUntil] = [[...(await versions())], await expiry()];
    expect(cachedUntil).toBeGreaterThan(0);

    const phaseNow = () => [startsAt, endsAt].filter((edge) => Date.parse(edge) <= Date.now()).length;
    const seen = new Set<number>();
    while (!seen.has(2)) {
      const phase = phaseNow();
      const served = await prices();
      if (phase !== phaseNow()) continue;
      expect(served).toEqual(phase === 1 ? [20_000, 20_000, 20_000] : LIST);
      seen.add(phase);
      await sleep(20);
    }
    expect(seen).toContain(1);
    expect([[...(await versions())], await expiry()]).toEqual([written, cachedUntil]);
    expect(await get(job.id)).toMatchObject({ status: "done", sale: "ended", canCancel: false });
  });

  test("takes a time without an offset in the shop's zone", async () => {
    const job = await start({ select, change: { percent: -5 }, startsAt: "2099-01-02T00:00", endsAt: "2099-01-02" });
    expect(job).toMatchObject({
      status: "scheduled",
      startsAt: "2099-01-01T17:00:00.000Z",
      endsAt: "2099-01-02T17:00:00.000Z",
    });
    expect(await prices()).toEqual(LIST);
    expect((await post(`/${job.id}/cancel`)).body.status).toBe("cancelled");
    expect(await sql`SELECT FROM sale_prices WHERE job_id = ${job.id}`).toHaveLength(0);
  });

  test("keeps the list price of its own time as Before", async () => {
    await run({ select, change: { price: 120_000 } });
    const sale = await run({ select, change: { percent: -50 }, endsAt: inSeconds(3600) });
    const file = await run("SKU,Price,Sale price\nJOB-1,130000,90000");
    await post(`/${sale.id}/cancel`);
    await run({ select, change: { price: 500_000 } });
    expect([...(await changesOfJob(sql, sale.id, 1))]).toMatchObject([{ from: 120_000, to: 60_000 }]);
    expect((await changesOfJob(sql, file.id, 2))[1]).toMatchObject({ kind: "sale", from: 130_000, to: 90_000 });
  });

  test("overlaps another at the lowest price, and ends when cancelled or undone", async () => {
    const half = await run({ select, change: { percent: -50 }, endsAt: inSeconds(3600) });
    const flat = await run({ select, change: { price: 90_000 }, endsAt: inSeconds(7200) });
    expect(flat.skipped).toMatchObject([{ id: C }]);
    expect(await prices()).toEqual([50_000, 90_000, 16_667]);
    expect((await post(`/${half.id}/cancel`)).body).toMatchObject({ status: "cancelled", sale: "ended" });
    expect(await prices()).toEqual([90_000, 90_000, 33_333]);
    await undo(flat.id);
    expect(await prices()).toEqual(LIST);
  });
});

describe("ending the sale of a file that replaced another", () => {
  const file = (price: number) => `SKU,Sale price\nJOB-1,${price}`;

  test("brings back no older sale, which only an undo does, and each job's page says what it did", async () => {
    await run(file(50_000));
    const { id } = await run(file(80_000));
    await post(`/${id}/cancel`);
    expect(await prices()).toEqual(LIST);
    const reversal = await undo(id);
    expect((await prices())[0]).toBe(50_000);
    expect([...(await changesOfJob(sql, id, 9))]).toMatchObject([
      { kind: "sale", to: 80_000 },
      { kind: "saleEnd", from: 50_000, to: 80_000 },
    ]);
    expect([...(await changesOfJob(sql, reversal.id, 9))]).toMatchObject([{ kind: "saleBack", to: 50_000 }]);
  });

  test("before it has begun lets the older sale run on", async () => {
    await run(file(50_000));
    await post(`/${(await start(file(80_000), "?startsAt=2099-01-01")).id}/cancel`);
    expect((await offers())[0]).toMatchObject({ price: 50_000, saleEndsAt: expect.stringMatching(/^2100/) });
  });

  test("is for good, even if a later file that had replaced part of it is undone", async () => {
    const first = await run(`${file(50_000)}\nJOB-2,50000`);
    const second = await run(file(80_000));
    await post(`/${first.id}/cancel`);
    await undo(second.id);
    expect(await prices()).toEqual(LIST);
  });
});

describe("a preview", () => {
  const preview = async (job: unknown, query = "") => (await post(`?dryRun=1${query}`, job)).body;

  test("counts and lists only the prices that change, with each variant's options", async () => {
    await sql`UPDATE products SET options = '{Red,XL}' WHERE id = ${B}`;
    const job = { select, change: { price: 100_000 } };
    const shown = await preview(job);
    expect(shown).toMatchObject({ total: 2, covered: 3, changes: [{ id: B, options: ["Red", "XL"] }, { id: C }] });
    expect((await preview(job, "&offset=1")).changes).toMatchObject([{ id: C }]);
    expect((await run(job, `?fingerprint=${shown.fingerprint}`)).total).toBe(2);
  });

  test("gives a sale its later start, whether that is the job's or the row's", async () => {
    const later = { startsAt: "2098-12-31T17:00:00.000Z" };
    for (const shown of [
      await preview("SKU,Sale price\nJOB-1,5000", "&startsAt=2099-01-01"),
      await preview("SKU,Sale price,Sale starts\nJOB-1,5000,2099-01-01"),
    ]) {
      expect(shown).toMatchObject({ ...later, changes: [later] });
    }
  });

  test.each([
    ["SKU,Price,Sale price\nJOB-1,100000,", [{ kind: "saleEnd", to: 70_000, pays: 70_000 }]],
    [
      "SKU,Sale price\nJOB-1,90000",
      [
        { kind: "saleEnd", to: 70_000 },
        { to: 90_000, pays: 70_000 },
      ],
    ],
    [
      "SKU,Sale price\nJOB-1,60000",
      [
        { kind: "saleEnd", to: 60_000 },
        { to: 60_000, pays: 60_000 },
      ],
    ],
    ["SKU,Price\nJOB-1,120000", [{ to: 120_000, pays: 50_000 }]],
  ])("of %j beside a second sale gives what shoppers then pay", async (file, changes) => {
    await run("SKU,Sale price\nJOB-1,50000");
    await run({ select: { ids: [A] }, change: { price: 70_000 }, endsAt: inSeconds(3600) });
    const shown = await preview(file);
    expect(shown.changes).toMatchObject(changes);
    await run(file);
    expect((await prices())[0]).toBe(shown.changes[0].pays);
  });
});

test("price history has jobs, plain SQL and sales", async () => {
  const job = await run({ select, change: { amount: 1000 } });
  await sql`UPDATE products SET stock = 9 WHERE id = ${A}`;
  await sql`UPDATE products SET price = 120000 WHERE id = ${A}`;
  const sale = await start({ select, change: { percent: -50 }, startsAt: inSeconds(3600), endsAt: inSeconds(7200) });
  expect([...(await priceEvents(sql, A))]).toMatchObject([
    { to: 60_000, jobId: sale.id },
    { from: 101_000, to: 120_000, jobId: null },
    { from: 100_000, to: 101_000, jobId: job.id },
  ]);
  expect((await priceSteps(sql, A)).map(({ price }) => price)).toEqual([
    100_000, 101_000, 120_000, 120_000, 60_000, 120_000,
  ]);
});

describe("a price file", () => {
  test("changes what differs, lists what it skips, and matches SKUs loosely", async () => {
    const job = await run("Mã SP;Giá bán\n job-1 ;99.000đ\nJOB-1;99k\nJOB-2;250.000\nJOB-3;\nTổng cộng;448.000");
    expect(job).toMatchObject({ total: 1, skipped: [{ row: 5, reason: "has no price" }, { row: 6 }] });
    await run(`id,price\n${B},5000\nJOB-3,6000`);
    expect(await prices()).toEqual([99_000, 5000, 6000]);
  });

  test.each([
    ["sku,price\nJOB-1,5000\nNOPE,5000", /Row 3: “NOPE” matches no product/],
    ["sku,price\nJOB-1,5000\nJOB-\0,5000", /Row 3: .* matches no product/],
    ["sku,price\nJOB-1,5000\nJOB-2,5000\njob-1,6000", /Row 4: .* two different prices, here and in row 2/],
    ["sku,price,sale price\nJOB-1,5000,6000", /Row 2: .* above the list price/],
  ])("with a bad row is refused whole: %j", async (file, cause) => {
    const before = await countJobs();
    for (const query of ["?dryRun=1", ""]) {
      expect(await post(query, file)).toMatchObject({ status: 422, body: { detail: expect.stringMatching(cause) } });
    }
    expect(await countJobs()).toBe(before);
  });

  test("may come as a multipart form, and be a sale", async () => {
    const body = new FormData();
    body.set("file", new File(["sku,price\nJOB-1,70000"], "tết.csv"));
    const response = await viaEdge("/api/admin/price-jobs?endsAt=2099-01-01", {
      method: "POST",
      headers: adminHeaders,
      body,
    });
    expect((await response.json()).description).toBe("Sale: Price file tết.csv");
    expect((await offers())[0]).toMatchObject({ price: 70_000, listPrice: 100_000 });
  });

  test("makes, replaces and ends a compare-at sale, and each can be undone", async () => {
    const shopify = (cells: string) => run(`SKU,Price,Compare-at price\nJOB-1,${cells}`);
    const offer = async () => (await offers())[0];
    await shopify("80000,120000");
    expect(await offer()).toMatchObject({ price: 80_000, listPrice: 120_000 });
    const dearer = await shopify("90000,120000");
    expect((await offer()).price).toBe(90_000);
    await undo(dearer.id);
    expect((await offer()).price).toBe(80_000);
    const over = await shopify("110000,");
    expect(await offer()).toMatchObject({ price: 110_000, saleEndsAt: null });
    await undo(over.id);
    expect(await offer()).toMatchObject({ price: 80_000, listPrice: 120_000 });
  });

  test("whose sale a later file replaced loses no earlier sale to an undo", async () => {
    await run("SKU,Sale price\nJOB-1,90000\nJOB-2,90000");
    const second = await run("SKU,Sale price\nJOB-1,80000\nJOB-2,80000");
    const third = await run("SKU,Sale price\nJOB-1,70000");
    const fourth = await run("SKU,Sale price\nJOB-1,60000");
    expect((await post(`/${third.id}/undo`)).body.detail).toContain(`Undo job ${fourth.id} first`);
    await undo(fourth.id);
    await undo(second.id);
    expect(await prices()).toEqual([70_000, 90_000, 33_333]);
    await undo(third.id);
    expect(await prices()).toEqual([90_000, 90_000, 33_333]);
  });

  test("moves the end of a sale, and says so when it leaves one alone", async () => {
    const file = (cells: string) => `SKU,Price,Sale price,Sale starts,Sale ends\nJOB-1,100000,${cells}`;
    await start(file("70000,2099-01-01,2099-01-09"));
    await start(file("70000,2099-01-01,2099-01-02"));
    expect([...(await sql`SELECT ends_at FROM sale_prices WHERE product_id = ${A}`)]).toEqual([
      { endsAt: new Date("2099-01-02T17:00Z") },
    ]);
    expect((await post("?dryRun=1", file(",,"))).body).toMatchObject({ total: 0, skipped: [{ row: 2 }] });
  });

  test.each(["csv", "tsv", "xlsx"])("exported as %s imports as no change", async (format) => {
    const odd = ["007", "7", "=1+1", "'=1+1", " job-1 ", "job-1", 'a,"b";\r\nc', "1E5", "Total", "sku"];
    await sql`
      INSERT INTO products (id, sku, name, category_id, price)
      SELECT ${C} + n, sku, sku, 40, n * 111 FROM unnest(${odd}::text[]) WITH ORDINALITY AS odd (sku, n)`;
    await run({ select: { ids: [A] }, change: { percent: -10 }, endsAt: inSeconds(3600) });
    await start({ select, change: { percent: -20 }, startsAt: inSeconds(600), endsAt: inSeconds(3600) });
    const file = await viaEdge(`/api/admin/price-export?format=${format}`, { headers: adminHeaders });
    const { body } = await post("?dryRun=1", await file.arrayBuffer());
    const { count } = await sql`SELECT FROM products WHERE NOT archived`;
    expect(body).toMatchObject({ total: 0, changes: [], skipped: [], unchanged: count });
  });
});
