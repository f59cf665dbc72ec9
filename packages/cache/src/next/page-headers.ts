import type { ServerResponse } from "node:http";
import { CACHE_CONTROL } from "../http/policy.ts";
import type { Entry } from "../read/entry.ts";
import { compressOnce } from "./compressed-pages.ts";
import { EdgeHeaders } from "./edge-headers.ts";
import type { Data } from "./internals/pages.ts";
import { cacheStatusOf, hasNextLifetime, isFromCache } from "./internals/requests.ts";
import { type Version, versionOf } from "./live/open-pages.ts";
import type { Parts } from "./parts.ts";
import { beforeHeaders } from "./responses.ts";
import { hasHeaders } from "./tags.ts";

const PAGES = Symbol("the cached pages in a response");

/** A page without an entry could not be stored. */
type Sent = { entry: Entry | undefined; version: Version | undefined }[];
type Guarded = ServerResponse & { [PAGES]?: Sent };

export const pagesOf = (response: Guarded): (Entry | undefined)[] => response[PAGES]?.map(({ entry }) => entry) ?? [];

export const ageOf = ({ loadedAt }: Entry, now: number): string =>
  String(Math.max(Math.floor((now - loadedAt) / 1000), 0));

/** The headers that the library adds to Next.js's answers, by the pages that they are made of. */
export class PageHeaders {
  /** Each page's data with this process's headers, worked out once. */
  readonly #prepared = new WeakMap<object, { data: Data; version: Version | undefined }>();
  readonly #edgeHeaders: EdgeHeaders;

  constructor(
    private readonly parts: Parts,
    private readonly isNewestBuild: () => boolean,
  ) {
    this.#edgeHeaders = new EdgeHeaders(parts.edges, parts.allPagesTag);
  }

  readonly isShareable = (entry: Entry | undefined): entry is Entry => {
    const { values } = this.parts;
    return entry !== undefined && values.context.isFresh() && values.isCurrent(entry) && this.isNewestBuild();
  };

  /** Call it before Next.js answers. A request may have several handlers, and each may call it. */
  guard(response: Guarded): void {
    if (response[PAGES]) return;
    const { outage, openPages, values } = this.parts;
    const [sent, startedAt]: [Sent, number] = [[], performance.now()];
    const markVersion = openPages?.follow(response);
    response[PAGES] = sent;
    beforeHeaders(response, () => {
      const pages = pagesOf(response);
      const status = cacheStatusOf(response);
      if (status) response.setHeader("Cache-Status", `cho-pho; ${status}`);
      // An app's own `max-age` counts from each answer, and an age would use it up.
      if (status && pages[0] && hasNextLifetime(response))
        response.setHeader("Age", ageOf(pages[0], values.outside(values.context.now)));
      markVersion?.(status ? sent.at(-1)?.version : undefined);
      if (isFromCache(response)) {
        const tags = pages.every(this.isShareable) && pages.flatMap((entry) => entry.tags);
        this.#edgeHeaders.finish(response, pages.length > 0 ? tags : undefined);
      }
      outage.finish(response, startedAt);
    });
    compressOnce(response);
  }

  /** Notes that the page is in the response, and returns it with the headers that those who join the request need. */
  add(response: Guarded | undefined, data: Data, entry: Entry | undefined): Data {
    const prepared = data && (this.#prepared.get(data) ?? this.#prepare(data, entry));
    response?.[PAGES]?.push({ entry, version: prepared?.version });
    if (this.isShareable(entry)) return prepared?.data ?? data;
    return hasHeaders(data) ? { ...data, headers: { ...data.headers, "cache-control": CACHE_CONTROL.private } } : data;
  }

  #prepare(data: NonNullable<Data>, entry: Entry | undefined): { data: Data; version: Version | undefined } {
    const version = this.parts.openPages && versionOf(data);
    if (!entry || !hasHeaders(data)) return { data, version };
    const headers = { ...data.headers, ...this.#edgeHeaders.of(entry.tags, data.headers) };
    const prepared = {
      data: { ...data, headers: version?.header ? { ...headers, "server-timing": version.header } : headers },
      version,
    };
    this.#prepared.set(data, prepared);
    return prepared;
  }
}
