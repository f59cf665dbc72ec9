import { hash, randomUUID } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { CACHE_CONTROL } from "../../http/policy.ts";
import type { Stamp } from "../../memory/history.ts";
import type { Entry } from "../../read/entry.ts";
import type { Lookup, Reader } from "../../read/reader.ts";
import type { Data } from "../internals/pages.ts";
import { isFromCache, isPage } from "../internals/requests.ts";
import { RequestScope } from "../scope.ts";
import { oldestStamp, stampTag, withoutStamps } from "../stamp-tags.ts";
import { CHANGED, LIVE_METRIC } from "./marks.ts";

/** After this, a page that is still open is rendered once more. */
const KEPT_MS = 86_400_000;
/** Next.js may store a value a moment after the response that read it has ended. */
const LAST_WRITE_MS = 100;

const timingOf = (mark: string): string => `${LIVE_METRIC};desc="${mark}"`;

function addTags(reads: Set<string>, { epoch, checkedAt, tags }: Entry, readerTags: readonly string[] = []): void {
  for (const tag of [stampTag({ epoch, position: checkedAt }), ...tags, ...readerTags]) reads.add(tag);
}

/** A cached page's or shell's version. It is the same on every instance, and unknown to whoever has not seen it. */
export interface Version {
  id: string;
  /** A shell has none, because asking for its headers would render the rest of the page. */
  header: string | undefined;
}

export function versionOf(data: Data): Version | undefined {
  if (data?.kind !== "APP_PAGE") return undefined;
  const id = hash("sha256", data.html + (data.postponed ?? ""), "base64url").slice(0, 16);
  return { id, header: data.postponed == null ? timingOf(id) : undefined };
}

/**
 * The server's side of `<Live />`. What a page read for one request is stored as an empty value with all of those
 * tags, under a random name that only its visitor learns. The fence then says whether the page has changed.
 */
export class OpenPages {
  /** The tags and stamps of what each response that is being rendered has read. */
  readonly #reads = new Map<ServerResponse, Set<string>>();
  readonly #prefix: string;

  constructor(
    private readonly reader: Reader,
    basePath: string,
  ) {
    this.#prefix = `${basePath}/_next/${LIVE_METRIC}/`;
  }

  /** Call it before the response is rendered. The result completes its headers. */
  follow(response: ServerResponse): (version: Version | undefined) => void {
    const [reads, began] = [new Set<string>(), this.reader.context.history.stamp()];
    let mark = "";
    this.#reads.set(response, reads);
    response.once("close", () => {
      const finish = (): void => {
        this.#reads.delete(response);
        if (mark) void this.#store(mark, oldestStamp(began, [...reads]), [...reads]);
      };
      if (mark) setTimeout(finish, LAST_WRITE_MS).unref();
      else finish();
    });
    return (version) => {
      if (!isPage(response) || String(response.getHeader("server-timing")).includes(LIVE_METRIC)) return;
      // A request that joined another's read of a cached page knows nothing of it.
      if (isFromCache(response) && reads.size === 0) return;
      // The router prefetches a shell in many segments, which share one mark.
      if (!version?.header) mark = this.#prefix + (version?.id ?? randomUUID());
      response.appendHeader("Server-Timing", version?.header ?? timingOf(mark));
    };
  }

  noteRead(scope: unknown, entry: Entry, lookup?: Lookup): void {
    const reads = scope instanceof RequestScope && scope.response && this.#reads.get(scope.response);
    if (reads) addTags(reads, entry, lookup?.tags);
  }

  /** Any response that is being rendered may have joined a `'use cache'` load, and nothing tells which did. */
  noteSharedLoad(entry: Entry): void {
    for (const reads of this.#reads.values()) addTags(reads, entry);
  }

  /** Returns whether the request was a poll. */
  answerPoll({ url = "" }: IncomingMessage, response: ServerResponse): boolean {
    if (!url.startsWith(this.#prefix)) return false;
    const headers = { "Cache-Control": CACHE_CONTROL.private, "Content-Length": 0 };
    void this.#hasChanged(url).then((hasChanged) => response.writeHead(hasChanged ? CHANGED : 200, headers).end());
    return true;
  }

  /** While the stores cannot say, the page stays as it is. */
  async #hasChanged(key: string): Promise<boolean> {
    const { isFresh, starting, now } = this.reader.context;
    await starting?.catch(() => {});
    if (!isFresh() || this.reader.fromMemory({ key }, now())) return false;
    const [found] = await this.reader.read([{ key, isImpatient: true }]);
    return !(await found)?.entry && isFresh();
  }

  #store(key: string, { epoch, position }: Stamp, reads: string[]): Promise<void> {
    const loadedAt = this.reader.context.now();
    const times = { loadedAt, expiresAt: loadedAt + KEPT_MS, refreshWindow: 0 };
    const tags = withoutStamps(reads);
    return this.reader.offer(key, {
      epoch,
      position,
      checkedAt: position,
      tags,
      ...times,
      body: "",
      isTentative: true,
    });
  }
}
