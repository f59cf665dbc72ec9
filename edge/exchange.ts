import { isRead } from "@cho-pho/cache/policy";
import type { Dispatcher } from "undici";
import { Problem } from "@/lib/platform/http/problem";
import type { Fields } from "./headers";
import type { Origin, Origins } from "./origin";

/** How long an origin may fail its health checks before the requests that cannot move elsewhere are given up. */
const GIVE_UP_MS = 8000;

export type Controller = Dispatcher.DispatchController;

export interface Receiver {
  start(status: number, fields: Fields, controller: Controller): void;
  data(chunk: Buffer, controller: Controller): void;
  end(): void;
  fail(problem: Problem): void;
}

/**
 * One request to the origins, which moves on to another origin when that is safe. It uses callbacks, because every
 * price request passes through here and promises would slow it.
 */
export class Exchange implements Dispatcher.DispatchHandler {
  readonly #tried: Origin[] = [];
  #origin: Origin | undefined;
  /** Set once the request is being written, and so may have been received. */
  #controller: Controller | undefined;
  #answered = false;

  constructor(
    private readonly origins: Origins,
    private readonly request: Dispatcher.DispatchOptions,
    private readonly receiver: Receiver,
  ) {}

  send(): void {
    this.#controller = undefined;
    this.#origin = this.origins.pick(this.#tried);
    if (!this.#origin) {
      this.receiver.fail(new Problem(503, "No origin is answering. Try again in a moment."));
      return;
    }
    this.#tried.push(this.#origin);
    this.#origin.waiting.add(this);
    (this.request.blocking === false ? this.#origin.pipelines : this.#origin.pool).dispatch(this.request, this);
  }

  get #repeatable(): boolean {
    const { method, body } = this.request;
    return isRead(method) && !body;
  }

  /** Called each time the origin fails a health check, with how long it has been failing. */
  reconsider(silentMs: number): void {
    const canMove = this.#repeatable && this.origins.pick(this.#tried)?.healthy;
    if (canMove || silentMs > GIVE_UP_MS) this.#controller?.abort(new Error("The origin is not answering"));
  }

  /** Closes the connection, which tells the origin that nobody waits for the answer. */
  abandon(): void {
    if (!this.#answered) this.#controller?.abort(new Error("The visitor left"));
  }

  onRequestStart(controller: Controller): void {
    this.#controller = controller;
  }

  onResponseStart(controller: Controller, status: number, fields: Fields): void {
    if (status < 200) return;
    this.#answered = true;
    this.#origin?.waiting.delete(this);
    this.receiver.start(status, fields, controller);
  }

  onResponseData(controller: Controller, chunk: Buffer): void {
    this.receiver.data(chunk, controller);
  }

  onResponseEnd(): void {
    this.receiver.end();
  }

  onResponseError(): void {
    this.#origin?.waiting.delete(this);
    if (!this.#answered && (this.#repeatable || !this.#controller)) this.send();
    else this.receiver.fail(new Problem(503, "The origin broke off. It may have carried out the request."));
  }
}

export interface Fetched {
  status: number;
  fields: Fields;
  body: Buffer;
}

/** A GET, read to its end: an answer that breaks off is an error, never a short page. */
export function fetchWhole(origins: Origins, path: string, headers: Fields): Promise<Fetched> {
  return new Promise((resolve, fail) => {
    const chunks: Buffer[] = [];
    let head: Omit<Fetched, "body">;
    const receiver: Receiver = {
      start: (status, fields) => {
        head = { status, fields };
      },
      data: (chunk) => chunks.push(chunk),
      end: () => resolve({ ...head, body: Buffer.concat(chunks) }),
      fail,
    };
    new Exchange(origins, { method: "GET", path, headers }, receiver).send();
  });
}
