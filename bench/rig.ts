import { rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { answers, startEdge } from "@/cli/stack/servers";
import { connect, type Sql } from "@/db/client";
import { ROOT } from "@/lib/platform/paths";
import type { Price } from "@/lib/pricing/prices";
import { type Part, startPart } from "@/lib/system/part";
import { freePort } from "@/lib/system/ports";
import { runProgram } from "@/lib/system/run";
import { cleanEnv, type OwnStack, startStack } from "@/tests/support/launch";
import { idsFrom, readPrices } from "./answers";
import type { Build } from "./baseline/builds";
import { recordAnswer, type Sample } from "./limit";

/** Room for every page of the catalogue, for the shop and the baseline alike. */
const EDGE_MEMORY_MB = "2048";

const NEXT = join(ROOT, "node_modules/.bin/next");
const BASELINE = join(ROOT, "bench/baseline");

/** A benchmark's servers: the shop with one origin behind Varnish, and whatever else it asks for. All end together. */
export class Rig {
  readonly origin: string;
  readonly sql: Sql;
  readonly #parts: Part[] = [];
  #baseline: Part | undefined;

  private constructor(
    readonly stack: OwnStack,
    readonly size: number,
  ) {
    this.origin = stack.originUrls[0] as string;
    this.sql = connect(stack.databaseUrl, { query_timeout: 300 });
  }

  static async start(size: number): Promise<Rig> {
    return new Rig(await startStack({ EDGE: "varnish", EDGE_MEMORY_MB, CATALOG_SIZE: String(size) }), size);
  }

  /** Another edge, of the same configuration as the shop's own. */
  async edge(kind: "embedded" | "varnish", origin: string): Promise<string> {
    const port = await freePort();
    const env = {
      EDGE: kind,
      EDGE_MEMORY_MB,
      HOST: "127.0.0.1",
      PORT: String(port),
      ORIGIN_URLS: origin,
      PURGE_TOKEN: this.stack.purgeToken,
    };
    this.#parts.push(await startEdge(env, {}, join(this.stack.dataDir, `edge-${port}.log`)));
    return `http://127.0.0.1:${port}`;
  }

  /** The limit of any origin: a server that does no work, and repeats the shop's own answers to these requests. */
  async limit(...samples: Sample[]): Promise<string> {
    return this.#serveFile("limit", await Promise.all(samples.map((sample) => recordAnswer(this.origin, sample))));
  }

  /** A server that only finds the shop's prices in a Map, which shows what reading them from memory costs. */
  async lookup(): Promise<string> {
    const prices: Price[] = [];
    for (let first = 1; first <= this.size; first += 200)
      prices.push(...(await readPrices(this.origin, idsFrom(first, 200))));
    return this.#serveFile("lookup", prices);
  }

  async #serveFile(name: "limit" | "lookup", contents: object): Promise<string> {
    const file = join(this.stack.dataDir, `${name}-${this.#parts.length}.json`);
    await writeFile(file, JSON.stringify(contents));
    return this.#serve(name, ["--import", "tsx", join(import.meta.dirname, `${name}-server.ts`), file]);
  }

  /** A shop on plain Next.js, on the same database and Redis. It replaces the one before, with its pages. */
  async baseline(build: Build = "usual"): Promise<string> {
    await this.#baseline?.stop();
    const { databaseUrl, redisUrl, edgeUrl } = this.stack;
    const env = cleanEnv({
      DATABASE_URL: databaseUrl,
      REDIS_URL: redisUrl,
      PUBLIC_URL: edgeUrl,
      NEXT_TELEMETRY_DISABLED: "1",
      BASELINE_BUILD: build,
    });
    if (build === "library")
      await runProgram(join(ROOT, "node_modules/.bin/tsc"), ["-p", join(ROOT, "packages/cache")]);
    await runProgram(NEXT, ["build", BASELINE], { env });
    const args = [NEXT, "start", BASELINE, "-H", "127.0.0.1", "--keepAliveTimeout", "75000", "-p"];
    const url = await this.#serve("baseline", args, env);
    this.#baseline = this.#parts.at(-1);
    return url;
  }

  async stop(): Promise<void> {
    await Promise.all([this.sql.end({ timeout: 1 }), ...this.#parts.map((part) => part.stop())]);
    await this.stack.stop();
    // ISR has written every page that it served: gigabytes, after the page views.
    await rm(join(BASELINE, ".next/server"), { recursive: true, force: true });
  }

  /** Runs Node.js with these arguments, and then a port. */
  async #serve(name: string, given: string[], env = cleanEnv()): Promise<string> {
    const port = await freePort();
    const url = `http://127.0.0.1:${port}`;
    const args = [...given, String(port)];
    const logFile = join(this.stack.dataDir, `${name}.log`);
    const probe = (): Promise<void> => answers(`${url}/healthz`);
    this.#parts.push(await startPart({ name, command: process.execPath, args, options: { env }, logFile, probe }));
    return url;
  }
}
