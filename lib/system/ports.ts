import { randomInt } from "node:crypto";
import { createSocket } from "node:dgram";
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

/**
 * An even loopback port below the ephemeral range, so that no outgoing connection takes it while its server restarts.
 * This process keeps the next UDP port as its claim, so that no other chooses the same before the server listens.
 */
export async function freePort(): Promise<number> {
  for (;;) {
    const port = 2 * randomInt(6000, 16_000);
    const claim = createSocket("udp4").unref();
    const claimed = once(claim, "listening");
    claim.bind(port + 1, "127.0.0.1");
    const code = await claimed.then(
      () => obstacle(port, "127.0.0.1"),
      (error: NodeJS.ErrnoException) => error.code,
    );
    if (!code) return port;
    claim.close();
    if (code !== "EADDRINUSE") throw new Error(`cannot listen on 127.0.0.1 (${code})`);
  }
}

export async function assertCanListen(port: number, host: string): Promise<void> {
  const code = await obstacle(port, host);
  if (code === "EADDRINUSE") throw new Error(`port ${port} is taken: stop what listens there, or set PORT to another`);
  if (code === "EACCES") throw new Error(`this user may not listen on port ${port}: set PORT to 1024 or more`);
  if (code) throw new Error(`HOST is not an address of this machine (${code})`);
}
