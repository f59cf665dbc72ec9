import { once } from "node:events";
import { get, type IncomingMessage, type OutgoingHttpHeaders } from "node:http";
import { buffer } from "node:stream/consumers";

/** A request whose answer stands for every URL that begins with `prefix`. */
export interface Sample {
  path: string;
  prefix?: string;
  headers?: OutgoingHttpHeaders;
}

export interface Answer {
  prefix: string;
  status: number;
  headers: OutgoingHttpHeaders;
  /** One character a byte. */
  body: string;
}

export async function recordAnswer(origin: string, { path, prefix = "/", headers }: Sample): Promise<Answer> {
  const [response] = (await once(get(origin + path, { headers }), "response")) as [IncomingMessage];
  // Node.js writes these three itself.
  const { date, connection, "keep-alive": _, ...own } = response.headers;
  return {
    prefix,
    status: response.statusCode as number,
    headers: own,
    body: (await buffer(response)).toString("latin1"),
  };
}
