import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import type { Sql } from "postgres";
import type { Defer } from "@/lib/system/clean-up";

/** Where the site loads its titles. Every title is "old" until it is changed. */
export class Source {
  url = "";
  /** No trigger sees these change, so only `revalidateTag` can tell a handler. */
  readonly titles = new Map<string, string>();
  /** A load reads its title, and then waits for this before it answers. */
  readonly holds = new Map<string, Promise<unknown>>();
  readonly #loads: string[] = [];

  /** The post whose id is "row" comes from the table. */
  static async start(sql: Sql, defer: Defer): Promise<Source> {
    const source = new Source();
    const server = createServer(async (request, response) => {
      const id = String(request.url).slice(1);
      const title = id === "row" ? (await sql`SELECT title FROM posts`)[0]?.title : source.titles.get(id);
      source.#loads.push(id);
      await source.holds.get(id);
      response.end(title ?? "old");
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    defer(() => server.close().closeAllConnections());
    source.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    return source;
  }

  /** How often one post has been loaded, or all of them. */
  loads(id?: string): number {
    return this.#loads.filter((loaded) => id === undefined || loaded === id).length;
  }
}
