import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, expect } from "vitest";
import { cleanEnv, eventually, removeDir } from "../servers.ts";

const run = promisify(execFile);
const LIBRARY = join(import.meta.dirname, "../..");
export const NEXT = createRequire(import.meta.url).resolve("next/dist/bin/next");

const envWith = (env) => ({ ...cleanEnv(), NODE_ENV: undefined, NEXT_TELEMETRY_DISABLED: "1", ...env });

/** Builds a fixture with neither store, on the packed library. It lies in the repository, to find Next.js there. */
export async function buildApp(name) {
  const parent = join(import.meta.dirname, ".data");
  mkdirSync(parent, { recursive: true });
  const dir = mkdtempSync(join(parent, `${name}-`));
  afterAll(() => removeDir(dir));
  for (const part of ["shared", name]) cpSync(join(import.meta.dirname, "fixtures", part), dir, { recursive: true });
  writeFileSync(join(dir, "package.json"), '{ "private": true }');

  // Packing in place would rewrite the library's dist while other tests use it.
  const [copy, installed] = [join(dir, ".library"), join(dir, "node_modules/@cho-pho/cache")];
  cpSync(join(LIBRARY, "package.json"), join(copy, "package.json"));
  for (const part of ["tsconfig.json", "src", "handlers"])
    cpSync(join(LIBRARY, part), join(copy, part), { recursive: true });
  const packed = await run("npm", ["pack", "--silent"], { cwd: copy, env: envWith({}) });
  mkdirSync(installed, { recursive: true });
  await run("tar", ["-xf", join(copy, packed.stdout.trim()), "--strip-components=1", "-C", installed]);
  removeDir(copy);

  const { stdout, stderr } = await run(process.execPath, [NEXT, "build"], { cwd: dir, env: envWith({}) });
  return { dir, output: stdout + stderr };
}

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await promisify(server.close).call(server);
  return port;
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

export const launchNode = (args, cwd, env) =>
  launch(process.execPath, args, cwd, { METRICS_TOKEN: "scraper", PURGE_TOKEN: "purger", ...env });

/** Starts instances that last as long as the calling file. */
export async function useInstances(count, args, cwd, env) {
  const instances = await Promise.all(Array.from({ length: count }, () => launchNode(args, cwd, env)));
  afterAll(() => Promise.all(instances.map((instance) => instance.stop())));
  await Promise.all(instances.map((instance) => instance.fresh()));
  return instances;
}
