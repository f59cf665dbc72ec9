import type { Socket } from "node:net";
import { buildConnector, Client, type Dispatcher } from "undici";

/** The most requests that share a connection, and so the most that one slow answer can hold up. */
const DEPTH = 16;

interface Pipeline {
  client: Client;
  socket?: Socket;
}

/**
 * Connections for short answers. Requests that arrive in one turn of the event loop go to the origin in one write, which
 * saves both processes most of their system calls. None waits behind a request from an earlier turn.
 */
export class Pipelines {
  readonly #all: Pipeline[] = [];
  #filling: Pipeline | undefined;

  constructor(
    private readonly url: string,
    private readonly options: Client.Options,
  ) {}

  dispatch(request: Dispatcher.DispatchOptions, handler: Dispatcher.DispatchHandler): void {
    if (this.#filling && this.#filling.client.stats.size < DEPTH) {
      this.#filling.client.dispatch(request, handler);
      return;
    }
    this.#filling = this.#all.find(({ client }) => client.stats.size === 0) ?? this.#open();
    const { client, socket } = this.#filling;
    socket?.cork();
    client.dispatch(request, handler);
    setImmediate(() => {
      this.#filling = undefined;
      socket?.uncork();
    });
  }

  destroy(): Promise<unknown> {
    return Promise.all(this.#all.map(({ client }) => client.destroy()));
  }

  #open(): Pipeline {
    const connector = buildConnector({ timeout: this.options.connectTimeout });
    const connect: buildConnector.connector = (target, done) =>
      connector(target, (...result) => {
        pipeline.socket = result[1] ?? undefined;
        done(...result);
      });
    const pipeline: Pipeline = { client: new Client(this.url, { ...this.options, pipelining: DEPTH, connect }) };
    this.#all.push(pipeline);
    return pipeline;
  }
}
