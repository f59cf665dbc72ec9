import { readdirSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { gunzipSync } from "node:zlib";
import { afterAll, expect, test } from "vitest";
import { eventually } from "../servers.ts";
import { build, launchNode } from "./apps.ts";

/** These say when and how the bytes travelled, and which cache had them. */
const INCIDENTAL = ["date", "content-length", "transfer-encoding", "age", "cache-status"];

/** One request as it is given, with no redirect followed. */
export async function ask(server, path, { method = "GET", ...headers } = {}) {
  const options = { method, headers: { host: "example.com", "accept-encoding": "gzip", ...headers } };
  const response = await new Promise((resolve, reject) =>
    request(server.url + path, options, resolve)
      .on("error", reject)
      .end(),
  );
  const bytes = await buffer(response);
  const isPacked = response.headers["content-encoding"] === "gzip" && bytes.length > 0;
  const answer = {
    status: response.statusCode,
    headers: response.headers,
    body: (isPacked ? gunzipSync(bytes) : bytes).toString(),
  };
  // Some answers name the server's own address.
  return JSON.parse(JSON.stringify(answer).replaceAll(`:${new URL(server.url).port}`, ":port"));
}

/** Builds the app with Next.js's own cache and with ours, and then takes away the file that its pages have read. */
export async function buildBoth(dir, env, args, cwd = dir) {
  const CONTENT_FILE = join(dir, "content.txt");
  writeFileSync(CONTENT_FILE, "from a file");
  for (const CACHE of ["own", "ours"]) await build(cwd, { ...env, CACHE, CONTENT_FILE }, args);
  rmSync(CONTENT_FILE);
  // A file's ETag is made from its time.
  for (const folder of ["own/static", "ours/static"])
    for (const file of readdirSync(join(dir, folder), { recursive: true }))
      utimesSync(join(dir, folder, file), 1e9, 1e9);
}

/** Starts one instance on Next.js's own cache, and two on ours. `commandOf` gives a build's arguments and folder. */
export async function startBoth(commandOf, env) {
  const [own, ...ours] = await Promise.all(
    ["own", "ours", "ours"].map((CACHE) => launchNode(...commandOf(CACHE), { ...env, CACHE })),
  );
  afterAll(() => Promise.all([own, ...ours].map((server) => server.stop())));
  for (const server of [own, ...ours]) await eventually(() => ask(server, "/_next/static/none"), 90_000);
  return { own, ours };
}

/** A page that is rendered for one request has React's rows in the order in which they were ready, and a random key. */
function inOrder({ body, ...rest }) {
  for (const name of INCIDENTAL) delete rest.headers[name];
  if (!/no-store/.test(rest.headers["cache-control"])) return { body, ...rest };
  const rows = body
    .replace(/"\]\)<\/script><script>self.__next_f.push\(\[1,"/g, "")
    .replace(/"[\w-]{21}[hmv]\\?"/g, '"key"');
  // An error's digest is made from its stack, which names the build's folder.
  return {
    body: rows
      .replace(/"digest":"\d+"/g, "digest")
      .split(/\\n|\n/)
      .sort(),
    ...rest,
  };
}

/**
 * Sends each request four times, the last of them when it can be replayed, and expects the answers that Next.js's own cache gives.
 * A request's headers may depend on the server.
 */
export function sameAnswers({ own, ours }, requests) {
  test.each(requests.map(([path, status, headers = {}]) => [path, status, headers]))(
    "%s answers %i to %j, as without the library",
    async (path, status, headers) => {
      const answerOf = async (server) =>
        inOrder(await ask(server, path, typeof headers === "function" ? await headers(server) : headers));
      for (const instance of [...ours, ours[0], ours[0]]) {
        const expected = await answerOf(own);
        expect(expected.status).toBe(status);
        expect(await answerOf(instance), instance.output).toEqual(expected);
      }
    },
  );
}

export const RSC = { rsc: "1" };
export const CRAWLER = { "user-agent": "Googlebot" };

/** The headers of a visitor who has turned on draft mode at this path. */
export const inDraftMode = (path) => async (server) => ({
  cookie: (await ask(server, path)).headers["set-cookie"].map((cookie) => cookie.split(";")[0]).join("; "),
});

/** The App Router's own requests, at the URL that the newer versions insist on. */
export async function asRouter({ own, ours }, path, headers) {
  await ask(ours[0], path, headers);
  const {
    status,
    headers: { location },
  } = await ask(own, path, headers);
  return status === 307 && location.includes("_rsc") ? location : path;
}
