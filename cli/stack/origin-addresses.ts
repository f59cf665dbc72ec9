import { lookup } from "node:dns/promises";

type FindAddresses = (host: string) => Promise<string[]>;

const byDns: FindAddresses = async (host) => (await lookup(host, { all: true })).map(({ address }) => address);

/**
 * Returns a function that gives the origins' URLs with today's addresses in place of their names. An origin keeps its
 * address for as long as its name lists it or cannot be found. One whose name has never been found is left out.
 */
export function originAddresses(urls: readonly string[], find: FindAddresses = byDns): () => Promise<string[]> {
  const known = new Map<string, string>();
  async function resolve(text: string): Promise<string[]> {
    const url = new URL(text);
    const found = await find(url.hostname.replace(/^\[|\]$/g, "")).catch((): string[] => []);
    // An origin listens on IPv4 unless it is told otherwise.
    const preferred = found.find((address) => !address.includes(":")) ?? found[0];
    if (preferred && !found.includes(known.get(text) ?? "")) known.set(text, preferred);
    const address = known.get(text);
    if (!address) return [];
    url.hostname = address.includes(":") ? `[${address}]` : address;
    return [url.origin];
  }
  return async () => (await Promise.all(urls.map(resolve))).flat();
}
