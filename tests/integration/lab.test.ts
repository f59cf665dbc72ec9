import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterEach, expect, test } from "vitest";
import { ROOT } from "@/lib/platform/paths";
import { pathTo } from "@/lib/routes";
import { eventually } from "../support/eventually";
import { adminHeaders, sql, stack, viaEdge, viaOrigin } from "../support/stack";

const RUNS = "/api/admin/lab-runs";
const headers = { ...adminHeaders, "content-type": "application/json" };
const post = (path: string, body = {}) => viaEdge(path, { method: "POST", headers, body: JSON.stringify(body) });
const read = async (id: number, origin = 0) => (await viaOrigin(`${RUNS}/${id}`, { headers }, origin)).json();

afterEach(() => sql`DELETE FROM lab_runs`);

test.each([
  [{ experiment: "herd" }, "experiment"],
  [{ experiment: "tiers", parameters: { reads: 1e9 } }, "reads: must be a whole number from 100 to 50000"],
  [{ experiment: "tiers", parameters: { reads: "100 --json" } }, "reads: must be a whole number"],
  [{ experiment: "tiers", parameters: { speed: 60 } }, "speed"],
  [{ experiment: "tiers", parameters: [] }, "object"],
])("%j is a 400", async (body, cause) => {
  const response = await post(RUNS, body);
  expect([response.status, (await response.json()).detail]).toEqual([400, expect.stringContaining(cause)]);
});

test("an unknown experiment or run is a 404", async () => {
  for (const path of [`${RUNS}/999999`, "/admin/lab/herd", "/admin/lab/tiers?run=x"]) {
    expect((await viaEdge(path, { headers })).status, path).toBe(404);
  }
});

test("one run at a time; both origins show its progress; cancelling ends it", async () => {
  const answers = await Promise.all(
    [1, 2, 3].map(() => post(RUNS, { experiment: "tiers", parameters: { ttlMs: 10_000 } })),
  );
  expect(answers.map(({ status }) => status).sort()).toEqual([202, 409, 409]);
  const { id } = await (answers.find(({ ok }) => ok) as Response).json();
  for (const origin of [0, 1]) {
    await eventually(async () =>
      expect(await read(id, origin)).toMatchObject({ status: "running", progress: { share: expect.any(Number) } }),
    );
  }
  expect(await (await post(`${RUNS}/${id}/cancel`)).json()).toMatchObject({ status: "cancelled", result: null });
  expect((await post(RUNS, { experiment: "tiers" })).status).toBe(202);
});

test("a run whose origin has died is failed, and blocks no other", async () => {
  const [{ id }] = await sql`
    INSERT INTO lab_runs (experiment, parameters, status, seen_at)
    VALUES ('tiers', '{}', 'running', now() - interval '1 minute') RETURNING id`;
  await eventually(async () =>
    expect(await read(id)).toMatchObject({ status: "failed", error: expect.stringContaining("stopped answering") }),
  );
});

test("lesson 8: the second answer is a hit, and the shop sends the headers that the lesson gives", async () => {
  const lesson = readFileSync(join(ROOT, "docs/learn/08-edge.md"), "utf8");
  const [first, second] = lesson
    .match(/^curl .*/gm)
    .map((line) => line.replace("http://127.0.0.1:3000", stack.edgeUrl));
  // Another file's last change may still be purging the page.
  await eventually(async () => {
    const { stdout } = await promisify(execFile)("sh", ["-c", `${first} > /dev/null; ${second}`]);
    expect(stdout).toMatch(/edge; hit/);
    expect(stdout).toMatch(/^age: \d+/im);
  });
  const paths = { page: pathTo("product", "en", 1), price: pathTo("price", "en", 1), cart: pathTo("cart", "en") };
  for (const [part, path] of Object.entries(paths)) {
    expect(lesson).toContain(
      `The ${part} is \`${(await viaOrigin(path, { method: "HEAD" })).headers.get("cache-control")}\``,
    );
  }
});
