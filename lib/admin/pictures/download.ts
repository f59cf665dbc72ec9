import type { Agents } from "got";
import { RequestFilteringHttpAgent, RequestFilteringHttpsAgent } from "request-filtering-agent";
import { MAX_PICTURE_BYTES } from "./limits";

interface DownloadOptions {
  /** Private or loopback hosts that are allowed: names or addresses, each with or without a port. */
  hosts: readonly string[];
  /** Ends the whole download, redirects included. */
  signal: AbortSignal;
}

/** The code of a failure that another attempt would not mend. got keeps the code of an error that it wraps. */
export const REFUSED = "PICTURE_REFUSED";

const refusal = (message: string): Error => Object.assign(new Error(message), { code: REFUSED });

/** Agents for one hop. They judge the very address that they connect to, so a DNS answer cannot change in between. */
function guardedAgents({ hostname, port, protocol }: URL, hosts: readonly string[]): Agents {
  const isNamed = (host: string): boolean =>
    hosts.includes(host) || hosts.includes(`${host}:${port || (protocol === "https:" ? 443 : 80)}`);
  const options = {
    allowPrivateIPAddress: true,
    filter(address: string, { range }: { range: string }): boolean {
      if (range === "unicast" || isNamed(hostname) || isNamed(address)) return true;
      throw refusal(`${hostname} is a private or loopback address, and PICTURE_HOSTS does not name it.`);
    },
  };
  return { http: new RequestFilteringHttpAgent(options), https: new RequestFilteringHttpsAgent(options) };
}

export async function download(url: string, { hosts, signal }: DownloadOptions): Promise<Buffer> {
  // Most origins never fetch a picture, and need not load this.
  const { got } = await import("got");
  const response = got.stream(url, {
    signal,
    maxRedirects: 5,
    // Pictures are compressed already, and a small compressed body can unpack to any size.
    decompress: false,
    headers: { "user-agent": "cho-pho", accept: "image/*" },
    hooks: {
      beforeRequest: [
        (hop) => {
          hop.agent = guardedAgents(hop.url as URL, hosts);
        },
      ],
    },
    // got would read all of an error's body into memory.
    throwHttpErrors: false,
  });
  response.once("response", ({ statusCode }: { statusCode: number }) => {
    if (statusCode === 200) return;
    const message = `The server answered ${statusCode}.`;
    response.destroy(statusCode >= 500 || [408, 429].includes(statusCode) ? new Error(message) : refusal(message));
  });
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of response) {
    size += chunk.length;
    if (size > MAX_PICTURE_BYTES) throw refusal(`The file is larger than ${MAX_PICTURE_BYTES / 1e6} MB.`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
