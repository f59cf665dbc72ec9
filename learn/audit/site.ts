import { setTimeout as sleep } from "node:timers/promises";
import robotsParser from "robots-parser";
import type { Fields } from "@/learn/inspect/directives";
import { type Answer, probe } from "@/learn/inspect/probe";

const AGENT = "cho-pho-audit";
/** As many as RFC 9309 §2.3.1.2 asks a crawler to follow. */
const MAX_REDIRECTS = 5;
const MAX_CRAWL_DELAY = 60;

/** The audit's only way to the network. It sends GETs in turn, to one origin, at a bounded rate, as robots.txt allows. */
export class Site {
  requests = 0;
  /** Set once the site has answered 429, after which nothing more is sent. */
  refusal: Error | undefined;
  #robots: ReturnType<typeof robotsParser> | undefined;
  #gapMs: number;
  #nextAt = 0;

  constructor(
    readonly origin: string,
    private readonly options: { rate: number; timeoutMs?: number },
  ) {
    this.#gapMs = 1000 / options.rate;
  }

  /** Reads robots.txt, and gives the sitemaps that it names. A file that may exist but cannot be read forbids all. */
  async readRobots(): Promise<string[]> {
    const url = `${this.origin}/robots.txt`;
    const { status, fields, body } = await this.follow(url);
    if (status >= 500 || (status >= 300 && status < 400)) {
      const target = fields.location ? `, to ${fields.location}` : "";
      throw new Error(`robots.txt answered ${status}${target}, so it is not known what may be crawled`);
    }
    this.#robots = robotsParser(url, status < 300 ? body.toString() : "");
    const delay = this.#robots.getCrawlDelay(AGENT) ?? 0;
    if (delay > MAX_CRAWL_DELAY) throw new Error(`robots.txt asks for ${delay} s between requests, which is too slow`);
    this.#gapMs = Math.max(this.#gapMs, delay * 1000);
    this.#nextAt = Math.max(this.#nextAt, performance.now() + delay * 1000);
    return this.#robots.getSitemaps();
  }

  owns(url: string): boolean {
    return url.startsWith(`${this.origin}/`);
  }

  allows(url: string): boolean {
    return this.owns(url) && !this.#robots?.isDisallowed(url, AGENT);
  }

  get = async (url: string, headers?: Fields, maxBytes?: number): Promise<Answer> => {
    if (this.refusal) throw this.refusal;
    if (!this.allows(url)) throw new Error("robots.txt forbids the request");
    await sleep(Math.max(0, Math.ceil(this.#nextAt - performance.now())));
    this.#nextAt = performance.now() + this.#gapMs;
    this.requests++;
    const { timeoutMs } = this.options;
    const answer = await probe(url, { timeoutMs, maxBytes, headers: { "User-Agent": AGENT, ...headers } });
    if (answer.status !== 429) return answer;
    this.refusal = new Error("the site answered 429 Too Many Requests, so lower --rate");
    throw this.refusal;
  };

  /** Follows redirects while they stay where the audit may go. */
  async follow(url: string, maxBytes?: number, left = MAX_REDIRECTS): Promise<Answer> {
    const answer = await this.get(url, undefined, maxBytes);
    const target = redirectOf(url, answer);
    return target && left > 0 && this.allows(target) ? this.follow(target, maxBytes, left - 1) : answer;
  }
}

/** An absolute HTTP URL with neither a password nor a fragment, or null if the reference is anything else. */
export function resolve(reference: string, base: string): string | null {
  const url = URL.canParse(reference, base) ? new URL(reference, base) : null;
  return url && /^https?:$/.test(url.protocol) ? url.origin + url.pathname + url.search : null;
}

export function redirectOf(url: string, { status, fields }: Answer): string | null {
  return status >= 300 && status < 400 && fields.location ? resolve(fields.location, url) : null;
}
