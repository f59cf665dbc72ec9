import { execSync } from "node:child_process";
import { chmodSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test, vi } from "vitest";
import { ROOT } from "@/lib/platform/paths";
import { freePort } from "@/lib/system/ports";
import { launchChromium } from "@/packages/cache/tests/support/chromium";
import { eventually } from "../support/eventually";
import { launch, removeDir, runCli, tempDir } from "../support/launch";

const [port, temporary] = [await freePort(), tempDir()];
const url = `http://127.0.0.1:${port}`;
const options = { command: [process.execPath, "--import", "tsx", join(ROOT, "bench/example/main.ts")], cwd: ROOT };
// Started as root, PostgreSQL and Varnish become users of their own.
chmodSync(temporary, 0o755);
const example = launch([], { PORT: String(port), TMPDIR: temporary }, options);
const browser = await launchChromium();
afterAll(async () => {
  example.child.kill();
  await Promise.all([example.exited, browser.close()]);
  removeDir(temporary);
});
// After a timeout, the assertion shows how far the start came.
await vi
  .waitUntil(() => example.output().includes("Ctrl-C") || example.child.exitCode !== null, { timeout: 600_000 })
  .catch(() => {});
expect(example.output()).toContain("Ctrl-C");

const instances = /instances are (.*)/.exec(example.output())[1].split(", ");
const psql = /^ +(\S*psql .*)$/m.exec(example.output())[1];
const runSql = (statement: string) => execSync(psql.replace(/".*"/, `"${statement}"`));
const textAt = async (address: string) => (await fetch(address)).text();

const expectAtEdge = (path: string, text: string) =>
  eventually(async () => {
    const response = await fetch(url + path);
    expect(await response.text()).toContain(text);
    expect(response.headers.get("cache-status")).toBe("varnish; hit");
  });

test("the blog passes the audit, at Varnish and, with a cookie, at an instance", async () => {
  async function findings(...args) {
    const { code, output } = await runCli(["audit", ...args, "--json"]);
    expect(code, output).toBe(0);
    return new Set(JSON.parse(output.slice(output.indexOf("{"))).findings.map(({ code }) => code));
  }
  expect(await findings(url)).toEqual(new Set());
  // This warning is about Next.js's own Cache-Control, which only Varnish sees.
  expect(await findings(instances[0], "--header", "Cookie: a=b")).toEqual(new Set(["s-maxage-defeats-swr"]));
});

test("the printed UPDATE reaches the list and the post, at Varnish and on all three instances", async () => {
  for (const path of ["/", "/posts/1"]) await expectAtEdge(path, "Change this title with SQL");
  execSync(psql);
  for (const path of ["/", "/posts/1"]) await expectAtEdge(path, "Changed with plain SQL");
  expect(instances).toHaveLength(3);
  for (const instance of instances) expect(await textAt(`${instance}/posts/1`)).toContain("Changed with plain SQL");
});

test("a post is a 404 until its row is inserted, and again once it is deleted", async () => {
  const expectStatus = (id: string, status: number) =>
    eventually(async () => expect((await fetch(`${url}/posts/${id}`)).status).toBe(status));
  for (const id of ["90", "90", "abc", "99999999999"]) await expectStatus(id, 404);
  runSql("INSERT INTO posts (id, title, body) VALUES (90, 'Inserted', 'Text')");
  await expectAtEdge("/posts/90", "Inserted");
  runSql("DELETE FROM posts WHERE id = 90");
  await expectStatus("90", 404);
});

test("a like shows in another window, and leaves the page at the edge", async () => {
  await expectAtEdge("/posts/2", "A counter");
  const [one, other] = [await browser.newPage(), await browser.newPage()];
  for (const page of [one, other]) {
    await page.goto(`${url}/posts/2`);
    await page.getByRole("button", { name: "Like 0" }).waitFor();
  }
  await one.getByRole("button").dblclick();
  await other.getByRole("button", { name: "Like 2" }).waitFor();
  const { headers } = await fetch(`${url}/posts/2`);
  expect([headers.get("cache-status"), headers.get("cache-control")]).toEqual(["varnish; hit", "no-cache"]);
  await Promise.all([one.close(), other.close()]);
});

test("the editor keeps a refused draft, and shows the writer each saved version at once", async () => {
  const page = await browser.newPage();
  const save = () => page.getByRole("button", { name: "Save" }).click();
  const field = (name: string) => page.getByRole("textbox", { name });
  await page.goto(`${url}/new`);
  await field("Title").fill(" ");
  await field("Text").fill("Some <b>text</b>");
  await save();
  await page.getByText("A post needs a title").waitFor();
  expect(await field("Text").inputValue()).toBe("Some <b>text</b>");
  for (const title of ["First draft", "Second draft", "Third draft"]) {
    await field("Title").fill(title);
    await save();
    await page.getByRole("heading", { name: title }).waitFor();
    await page.getByRole("link", { name: "Edit", exact: true }).click();
    await expect.poll(() => field("Title").inputValue()).toBe(title);
  }
  await page.getByRole("link", { name: "Write a post" }).click();
  await page.getByRole("heading", { name: "Write a post" }).waitFor();
  expect(await field("Title").inputValue()).toBe("");
  await expectAtEdge("/", "Third draft");
  await page.close();
});

test("Varnish refuses a purge without the token", async () => {
  const response = await fetch(url, { method: "PURGE", headers: { "Surrogate-Key": "all-pages" } });
  expect(response.status).toBe(401);
});

test("Ctrl-C stops every server and leaves no folder behind", async () => {
  example.child.kill("SIGINT");
  expect(await example.exited).toBe(0);
  for (const address of [url, ...instances]) await expect(fetch(address)).rejects.toThrow();
  expect(readdirSync(temporary).filter((name) => name.startsWith("cho-pho"))).toEqual([]);
});
