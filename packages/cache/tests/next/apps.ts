import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { connect } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { promisify } from "node:util";
import { afterAll, expect } from "vitest";
import { cleanEnv, eventually, freePort, removeDir, tempDir } from "../servers.ts";

const run = promisify(execFile);
const LIBRARY = join(import.meta.dirname, "../..");
const DATA = join(import.meta.dirname, ".data");

export const envWith = (env) => ({ ...cleanEnv(), NODE_ENV: undefined, NEXT_TELEMETRY_DISABLED: "1", ...env });

/** Apps find the repository's Next.js from inside it. With NEXT_VERSION, they are built beside an install of that one. */
async function appsFolder(version) {
  mkdirSync(DATA, { recursive: true });
  if (!version) return DATA;
  const dir = tempDir();
  afterAll(() => removeDir(dir));
  const { dependencies } = JSON.parse(readFileSync(join(LIBRARY, "package.json"), "utf8"));
  writeFileSync(join(dir, "package.json"), JSON.stringify({ dependencies: { ...dependencies, next: version } }));
  await run("npm", ["install", "--no-audit", "--prefer-offline"], { cwd: dir, env: envWith({}) });
  return dir;
}

const APPS = await appsFolder(process.env.NEXT_VERSION);
/** The folder that a standalone build takes for its root. */
export const ROOT = APPS === DATA ? join(LIBRARY, "../..") : APPS;
const resolve = createRequire(join(APPS, "app.js")).resolve;
export const NEXT = resolve("next/dist/bin/next");
export const START = [NEXT, "start", "--hostname", "127.0.0.1"];
const [major, minor] = JSON.parse(readFileSync(resolve("next/package.json"), "utf8")).version.split(".");
/** 1605 for 16.5. */
export const VERSION = major * 100 + Number(minor);

export const copyFixture = (name, dir) => cpSync(join(import.meta.dirname, "fixtures", name), dir, { recursive: true });

/** It packs a copy, because packing in place would rewrite the library's `dist` while other tests use it. */
async function pack() {
  const copy = mkdtempSync(join(DATA, "library-"));
  afterAll(() => removeDir(copy));
  for (const part of ["package.json", "tsconfig.json", "bin", "src", "handlers"])
    cpSync(join(LIBRARY, part), join(copy, part), { recursive: true });
  return join(copy, (await run("npm", ["pack", "--silent"], { cwd: copy, env: envWith({}) })).stdout.trim());
}

let tarball: Promise<string> | undefined;
export const packLibrary = () => (tarball ??= pack());

/** An app made of these fixtures, with the packed library installed. */
export async function createApp(...fixtures) {
  const dir = mkdtempSync(join(APPS, `${fixtures.at(-1)}-`));
  afterAll(() => removeDir(dir));
  for (const name of fixtures) copyFixture(name, dir);
  writeFileSync(join(dir, "package.json"), '{ "private": true }');
  const installed = join(dir, "node_modules/@cho-pho/cache");
  mkdirSync(installed, { recursive: true });
  await run("tar", ["-xf", await packLibrary(), "--strip-components=1", "-C", installed]);
  return dir;
}

/** Builds with neither store, and returns what that printed. */
export async function build(cwd, env = {}, args = [NEXT, "build"]) {
  const { stdout, stderr } = await run(process.execPath, args, { cwd, env: envWith(env) });
  return stdout + stderr;
}

export async function buildApp(name) {
  const dir = await createApp("shared", name);
  return { dir, output: await build(dir) };
}

/** A server in a process group of its own. */
export async function launch(command, args, cwd, env, wantedPort?) {
  const port = wantedPort ?? (await freePort());
  const options = { cwd, detached: true, env: envWith({ PORT: String(port), HOSTNAME: "127.0.0.1", ...env }) };
  const child = spawn(command, args, options);
  const server = {
    url: `http://127.0.0.1:${port}`,
    output: "",
    exited: once(child, "close"),
    async stop(signal = "SIGKILL") {
      if (child.exitCode === null && !child.signalCode) process.kill(-child.pid, signal);
      await server.exited;
    },
    async get(path, headers = {}) {
      const response = await fetch(server.url + path, { headers });
      const bytes = Buffer.from(await response.arrayBuffer());
      const text = String(bytes);
      const title = /<h1>(.*?)<\/h1>/.exec(text)?.[1] ?? text;
      return {
        url: response.url,
        status: response.status,
        headers: Object.fromEntries(response.headers),
        bytes,
        text,
        title,
      };
    },
    title: async (path) => (await server.get(path)).title,
    revalidate: (body) => fetch(`${server.url}/api/revalidate`, { method: "POST", body: JSON.stringify(body) }),
    async metric(name) {
      const { text } = await server.get("/api/metrics", { Authorization: "Bearer scraper" });
      return Number(new RegExp(`^${name} (.*)$`, "m").exec(text)?.[1]);
    },
    /** Waits until it believes its cache. */
    fresh: () => eventually(async () => expect(await server.metric("outbox_lag_seconds")).toBeLessThan(0.5), 90_000),
  };
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (server.output += text));
  return server;
}

/** The status line and the headers, as they travel. */
export async function rawHeaders({ url }, path, headers) {
  const lines = Object.entries({ Host: "localhost", Connection: "close", ...headers }).map((pair) => pair.join(": "));
  const socket = connect(new URL(url).port, "127.0.0.1");
  socket.write([`GET ${path} HTTP/1.1`, ...lines, "", ""].join("\r\n"));
  return /^.*?\r\n\r\n/s.exec(await text(socket))[0];
}

export const launchNode = (args, cwd, env) =>
  launch(process.execPath, args, cwd, { METRICS_TOKEN: "scraper", PURGE_TOKEN: "purger", ...env });

/** Starts instances that last as long as the calling file. */
export async function useInstances(count, args, cwd, env) {
  const instances = await Promise.all(Array.from({ length: count }, () => launchNode(args, cwd, env)));
  afterAll(() => Promise.all(instances.map((instance) => instance.stop())));
  await Promise.all(instances.map((instance) => instance.fresh()));
  return instances;
}
