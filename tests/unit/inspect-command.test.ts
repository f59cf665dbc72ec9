import { exec } from "node:child_process";
import { promisify } from "node:util";
import { expect, onTestFinished, test, vi } from "vitest";
import { run } from "@/cli/commands/inspect";
import { inspect } from "@/learn/inspect/inspect";
import { freePort } from "@/lib/system/ports";
import { startMockSite } from "@/packages/cache/tests/support/mock-site";
import { eventually } from "../support/eventually";
import { launch, runCli } from "../support/launch";

const siteWith = (headers: Record<string, string>, status = 200) =>
  startMockSite((request, response) => {
    const unchanged = headers.etag && request.headers["if-none-match"] === headers.etag;
    response.writeHead(unchanged ? 304 : status, headers).end(unchanged ? undefined : "hello");
  });

test("a warning exits 0, after a plain and a conditional request", async () => {
  const site = await siteWith({ "cache-control": "public, max-age=600", vary: "Cookie", etag: '"v1"', age: "12" });
  const { code, output } = await runCli(["inspect", site.url]);
  expect(code).toBe(0);
  expect(output).toMatch(/Shared caches +may store it: fresh for 10 minutes/);
  expect(output).toContain("304: unchanged");
  expect(output).toContain("[vary-cookie]");
  expect(site.requests.map(({ headers }) => [headers["if-none-match"], headers["cache-control"]])).toEqual([
    [undefined, undefined],
    ['"v1"', undefined],
  ]);
});

test("a danger exits 1, and the cookie's value stays out of the report", async () => {
  const site = await siteWith({ "cache-control": "public, max-age=60", "set-cookie": "session=s3cret; Path=/" });
  const { code, output } = await runCli(["inspect", site.url, "--json"]);
  expect(code).toBe(1);
  expect(JSON.parse(output).findings).toMatchObject([{ level: "danger", code: "public-cookie" }]);
  expect(output).not.toContain("s3cret");
});

test("it exits 2 when it cannot ask", async () => {
  const silent = await startMockSite(() => {});
  const cases: [string[], RegExp][] = [
    [[`http://127.0.0.1:${await freePort()}`], /ECONNREFUSED/],
    [[silent.url, "--timeout", "0.2", "--json"], /^{"error":"no answer within 0.2 s"}/],
    [["/products/42"], /must start with http/],
    [[], /missing required argument .url/],
    [[silent.url, "--json", "--timeout=601"], /^{"error":".*at most 600/],
  ];
  expect(await runCli(["inspect", silent.url, "--jsno"])).toEqual({ code: 2, output: expect.stringMatching(/--jsno/) });

  // A process is slow to start, so the other cases run in this one.
  const printed: string[] = [];
  for (const stream of ["log", "error"] as const)
    vi.spyOn(console, stream).mockImplementation((line) => printed.push(line));
  vi.spyOn(process, "exit").mockImplementation(() => {
    throw new Error("exited");
  });
  onTestFinished(() => void vi.restoreAllMocks());
  for (const [args, cause] of cases) {
    await run(args);
    const code = process.exitCode;
    process.exitCode = undefined;
    expect([code, printed.splice(0)[0]]).toEqual([2, expect.stringMatching(cause)]);
  }
});

test.each([[[]], [["--json"]]])("header text sends no control code to the terminal %j", async (flags) => {
  const text = "a\x9b2J\x9d0;title\x9c\tb";
  const site = await siteWith({ "cache-control": `x="${text}"`, etag: `"${text}"`, "x-cache": text, vary: text });
  const { output } = await runCli(["inspect", site.url, ...flags]);
  expect(output).toContain("a\\u009b2J");
  expect(output.replaceAll("\n", "")).not.toMatch(/\p{Cc}/u);
});

test("--watch follows a copy from hit to stale to renewed, and outlives a failed request", async () => {
  const ages = [58, 58, 59, null, 61, 0];
  const site = await startMockSite((_request, response) => {
    const age = ages.length > 1 ? ages.shift() : 0;
    if (typeof age !== "number") return void response.destroy();
    const status = `edge; hit; ttl=${60 - age}`;
    response
      .writeHead(200, { "cache-control": "max-age=60", etag: '"a"', age, "cache-status": status, connection: "close" })
      .end();
  });
  const watching = launch(["inspect", site.url, "--watch"]);
  await eventually(() => expect(watching.output()).toMatch(/hit +age 59.*No answer.*stale +age 61.*renewed/s));
  watching.child.kill("SIGINT");
  expect(await watching.exited).toBe(0);
});

test("a body without end is cut short, whether it floods or drips", async () => {
  const site = await startMockSite(({ url }, response) => {
    const timer = setInterval(() => response.write(Buffer.alloc(url === "/flood" ? 500_000 : 1)), 5);
    response.on("close", () => clearInterval(timer));
  });
  const both = await Promise.all([inspect(`${site.url}/flood`), inspect(`${site.url}/drip`)]);
  expect(both).toMatchObject(Array(2).fill({ status: 200, bytes: null }));
});

test("a redirect is reported and not followed", async () => {
  const other = await siteWith({});
  const site = await siteWith({ location: other.url }, 302);
  expect((await inspect(site.url)).findings).toMatchObject([{ code: "redirect" }]);
  expect(other.requests).toEqual([]);
});

test("a site that ignores its own validator gets a warning", async () => {
  const headers = { "cache-control": "no-cache", "last-modified": "Fri, 01 Jan 2027 00:00:00 GMT" };
  const site = await siteWith(headers);
  expect((await inspect(site.url)).findings).toMatchObject([{ code: "conditional-ignored" }]);
  expect(site.requests[1]?.headers["if-modified-since"]).toBe(headers["last-modified"]);
});

test("the curl line sends the same request", async () => {
  const site = await siteWith({ etag: `"it's $HOME"` });
  const { conditional } = await inspect(`${site.url}/a?b[]=1&c=$x`);
  const { stdout } = await promisify(exec)(`${conditional?.curl} --noproxy '*'`);
  expect(stdout).toContain("304 Not Modified");
  expect(site.requests[2]?.url).toBe("/a?b[]=1&c=$x");
});
