import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";

/** One process's own way to a store, which can fail while every other process still reaches that store. */
export interface Link {
  /** The store's URL, leading through this link. */
  url: string;
  /** Holds every byte back, as a network that has gone silent does. */
  cut(): void;
  mend(): void;
  close(): void;
}

export async function startLink(storeUrl: string): Promise<Link> {
  const url = new URL(storeUrl);
  const storePort = Number(url.port);
  const sockets = new Set<Socket>();
  let isCut = false;
  const server = createServer({ noDelay: true }, (near) => {
    const far = connect({ port: storePort, host: "127.0.0.1", noDelay: true });
    for (const [from, to] of [[near, far] as const, [far, near] as const]) {
      sockets.add(from);
      from.on("data", (bytes) => to.write(bytes)).on("error", () => {});
      from.on("close", () => sockets.delete(from) && to.destroy());
      if (isCut) from.pause();
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  url.port = String((server.address() as AddressInfo).port);
  return {
    url: url.href,
    cut() {
      isCut = true;
      for (const socket of sockets) socket.pause();
    },
    mend() {
      isCut = false;
      for (const socket of sockets) socket.resume();
    },
    close() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
