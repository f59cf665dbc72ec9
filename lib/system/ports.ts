import { randomInt } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:net";

/** Why nothing can listen there, as an error code, or undefined if something can. */
async function obstacle(port: number, host: string): Promise<string | undefined> {
  const server = createServer();
  try {
    await once(server.listen(port, host), "listening");
    await once(server.close(), "close");
  } catch (error) {
    return (error as NodeJS.ErrnoException).code;
  }
}

const handedOut = new Set<number>();

/** A loopback port below the ephemeral range, so that no outgoing connection takes it while its server restarts. */
export async function freePort(): Promise<number> {
  for (;;) {
    const port = randomInt(12_000, 32_000);
    if (handedOut.has(port)) continue;
    handedOut.add(port);
    const code = await obstacle(port, "127.0.0.1");
    if (!code) return port;
    if (code !== "EADDRINUSE") throw new Error(`cannot listen on 127.0.0.1 (${code})`);
  }
}

export async function assertCanListen(port: number, host: string): Promise<void> {
  const code = await obstacle(port, host);
  if (code === "EADDRINUSE") throw new Error(`port ${port} is taken: stop what listens there, or set PORT to another`);
  if (code === "EACCES") throw new Error(`this user may not listen on port ${port}: set PORT to 1024 or more`);
  if (code) throw new Error(`HOST is not an address of this machine (${code})`);
}
