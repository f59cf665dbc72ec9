import { readFile } from "node:fs/promises";
import type { IncomingMessage, OutgoingHttpHeaders } from "node:http";
import { extname, join, relative, sep } from "node:path";
import querystring from "node:querystring";
import { promisify } from "node:util";
import { gunzip, gzip } from "node:zlib";
import { acceptsGzip } from "../../http/index.ts";
import { CACHE_CONTROL } from "../../http/policy.ts";
import type { RedisClient } from "../../redis/connect.ts";
import { filesUnder } from "../files.ts";
import { getContentType } from "../internals/routing.ts";

const KEPT_BUILDS = 5;
const KEPT_MS = 30 * 86_400_000;
const MAX_FILE_BYTES = 8 * 2 ** 20;
/** The field that says that a build's files are all there. No file has this name. */
const COMPLETE = "/";

/** The last builds' hashed files, shared through Redis, so that an open tab finds its scripts on any instance. */
export class OldFiles {
  readonly #folder: string;
  readonly #own: Set<string>;

  constructor(
    private readonly redis: RedisClient,
    private readonly key: string,
    private readonly buildId: string,
    distDir: string,
  ) {
    this.#folder = join(distDir, "static");
    this.#own = new Set(filesUnder(this.#folder).map((path) => relative(this.#folder, path).replaceAll(sep, "/")));
  }

  /** Copies this build's files to Redis, unless they are there, and removes those of builds that are too old. */
  async publish(): Promise<void> {
    const { redis, key, buildId } = this;
    const files = `${key}:${buildId}`;
    if (this.#own.size === 0) return;
    await redis.zadd(key, Date.now(), buildId);
    if (!(await redis.hexists(files, COMPLETE))) {
      for (const name of this.#own) {
        const bytes = name.endsWith(".map") ? undefined : await readFile(join(this.#folder, name));
        if (bytes && bytes.length <= MAX_FILE_BYTES) await redis.hset(files, name, await promisify(gzip)(bytes));
      }
      await redis.hset(files, COMPLETE, "");
    }
    for (const each of [key, files]) await redis.pexpire(each, KEPT_MS);
    for (const old of await redis.zrevrange(key, KEPT_BUILDS, -1))
      await Promise.all([redis.unlink(`${key}:${old}`), redis.zrem(key, old)]);
  }

  /** The name of the file at this path under `_next/static`, unless it is one of this build's. */
  nameOf(path: string): string | undefined {
    const name = querystring.unescape(path.split("?")[0] as string);
    return this.#own.has(name) || name === COMPLETE ? undefined : name;
  }

  async get(name: string, request: IncomingMessage): Promise<[OutgoingHttpHeaders, Buffer] | undefined> {
    const builds = await this.redis.zrevrange(this.key, 0, -1);
    const copies = await Promise.all(builds.map((build) => this.redis.hgetBuffer(`${this.key}:${build}`, name)));
    const packed = copies.find(Boolean);
    if (!packed) return undefined;
    const type = getContentType(extname(name).slice(1)) ?? "application/octet-stream";
    const headers = { "Cache-Control": CACHE_CONTROL.immutable, "Content-Type": type, Vary: "Accept-Encoding" };
    if (acceptsGzip(request.headers["accept-encoding"])) return [{ ...headers, "Content-Encoding": "gzip" }, packed];
    return [headers, await promisify(gunzip)(packed)];
  }
}
