import type { IncomingMessage } from "node:http";
import { LRUCache } from "lru-cache";
import { acceptsGzip } from "../../http/index.ts";
import type { Entry } from "../../read/entry.ts";
import type { Condition } from "../internals/routing.ts";

/** An answer as Next.js sent it. */
export interface Answer {
  status: number;
  /** Names and values in turn. */
  headers: string[];
  body: Uint8Array;
  /** The page that it was made from, without its body. A hashed file has none, and is good for ever. */
  page: Entry | undefined;
  hasAge: boolean;
}

interface Known {
  conditions: Condition[];
  answers: Map<string, Answer>;
}

const MAX_VARIANTS = 16;
const OVERHEAD_BYTES = 1500;

function inputOf({ type, key = "" }: Condition, { headers }: IncomingMessage): unknown {
  if (type === "cookie") return headers.cookie?.split(";").filter((cookie) => cookie.includes(key));
  return type === "query" ? "" : headers[type === "host" ? "host" : key.toLowerCase()];
}

/** Browsers spell this header in many ways, which all get gzip. Any other spelling is a variant of its own. */
const encodingOf = (accepted = ""): string => (!accepted.includes(";") && acceptsGzip(accepted) ? "gzip" : accepted);

/** Names a request's answer among those for its URL. */
export function keyOf(request: IncomingMessage, variant: string, conditions: Condition[]): string {
  const key = `${request.method} ${encodingOf(request.headers["accept-encoding"])}\n${variant}`;
  return conditions.length === 0 ? key : key + JSON.stringify(conditions.map((each) => inputOf(each, request)));
}

/** The answers that this process has recorded, bounded in bytes. */
export class Answers {
  /** Anyone can make up a query, so URLs with one are kept apart, and so are the router's. */
  readonly #pools: Record<"plain" | "router" | "query", LRUCache<string, Known>>;

  constructor(bytes: number) {
    const pool = (share: number) => new LRUCache<string, Known>({ maxSize: Math.ceil(bytes * share) });
    this.#pools = { plain: pool(1 / 2), router: pool(3 / 8), query: pool(1 / 8) };
  }

  get(url: string): Known | undefined {
    return this.#poolOf(url).get(url);
  }

  /** A URL that has too many variants keeps those that came first, for as long as `isGood` holds. */
  add(url: string, key: string, conditions: Condition[], answer: Answer, isGood: (answer: Answer) => boolean): void {
    const answers = new Map([...(this.get(url)?.answers ?? [])].filter(([, each]) => isGood(each)));
    if (answers.size >= MAX_VARIANTS) return;
    answers.set(key, answer);
    let size = url.length;
    for (const [name, { body, headers, page }] of answers)
      size += OVERHEAD_BYTES + name.length + body.length + headers.join().length + String(page?.tags).length;
    this.#poolOf(url).set(url, { conditions, answers }, { size });
  }

  #poolOf(url: string): LRUCache<string, Known> {
    if (!url.includes("?")) return this.#pools.plain;
    return /\?(_rsc|dpl)(=[^&]*)?$/.test(url) ? this.#pools.router : this.#pools.query;
  }
}
