import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { useRedis } from "../harness.ts";
import { eventually } from "../servers.ts";
import { createApp, NEXT, START, VERSION } from "./apps.ts";
import { broadTests } from "./broad.ts";
import { ask, asRouter, buildBoth, CRAWLER, inDraftMode, RSC, sameAnswers, startBoth } from "./compare.ts";

const redis = await useRedis();

async function compare(fixture, args = [], prepare = (_) => {}) {
  const dir = await createApp("compared", fixture);
  prepare(dir);
  await buildBoth(dir, {}, [NEXT, "build", ...args]);
  return startBoth(() => [START, dir], { REDIS_URL: redis.url, NAMESPACE: fixture });
}

/** Next.js 15 knows a proxy as middleware that runs on Node.js. */
function renameProxy(dir) {
  if (VERSION >= 1600) return;
  const file = join(dir, "middleware.js");
  renameSync(join(dir, "proxy.js"), file);
  writeFileSync(file, readFileSync(file, "utf8").replace("matcher:", 'runtime: "nodejs", matcher:'));
}

const broad = await compare("broad", [], renameProxy);
// Each app takes two builds, so these two are left to the release tests.
const everyApp = Boolean(process.env.RELEASE || process.env.NEXT_VERSION);
const localised = everyApp && (await compare("localised", VERSION >= 1600 ? ["--webpack"] : []));
const partial = everyApp && VERSION >= 1600 && (await compare("partial"));

describe("the App Router, with a proxy and a base path", () => broadTests(broad));

describe.runIf(localised)("the Pages Router, with locales and edge middleware, built by webpack", () => {
  if (!localised) return;
  sameAnswers(localised, [
    ["/", 200],
    ["/", 307, { "accept-language": "vi" }],
    ["/vi/", 200],
    ["/plain/", 200],
    ["/vi/nowhere/", 404],
    ["/_next/data/compared/vi.json", 200],
    ...["fixed", "blocking", "loading"].flatMap((route) => [
      [`/${route}/built/`, 200],
      [`/${route}/built/`, 200, inDraftMode("/api/draft/")],
      [`/${route}/gone-built/`, 404],
      [`/_next/data/compared/en/${route}/built.json`, 200],
    ]),
    ["/fixed/unlisted/", 404],
    ["/vi/blocking/later/", 200],
    ["/blocking/gone/", 404],
    ["/blocking/moved/", 307],
    ["/loading/later/", 200],
    ["/_next/data/compared/en/loading/fetched.json", 200],
    ["/loading/fetched/", 200],
    ["/loading/crawled/", 200, CRAWLER],
  ]);

  test("a page that the build did not find comes back with res.revalidate", async () => {
    const [instance] = localised.ours;
    await ask(instance, "/api/restore/?path=/blocking/gone-built/");
    for (const server of [instance, localised.ours[1]])
      await eventually(async () =>
        expect((await ask(server, "/blocking/gone-built/")).body).toContain("gone-built in en"),
      );
  });
});

describe.runIf(partial)("Cache Components, with an empty proxy", async () => {
  if (!partial) return;
  sameAnswers(partial, [
    ["/", 200],
    ["/account", 200, { cookie: "session=one" }],
    ["/account", 200, { cookie: "session=two" }],
    ["/items/built", 200],
    ["/items/later", 200],
    ["/items/gone", 404],
    [await asRouter(partial, "/", RSC), 200, RSC],
  ]);
});
