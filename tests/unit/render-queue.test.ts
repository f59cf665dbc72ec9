import { once } from "node:events";
import { connect, createServer } from "node:net";
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { LIMITS, RenderQueue } from "@/lib/origin/render-queue";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** A queue whose renders end when the test says so. */
function setUp() {
  const totals = { rendersShed: 0, rendersAbandoned: 0 };
  const queue = new RenderQueue(totals);
  const started = new Map<string, () => void>();
  const ask = (kind, name, client = { destroyed: false }) =>
    queue.run(kind, client, () => new Promise<void>((end) => started.set(name, end))).catch(({ status }) => status);
  return { totals, queue, started, ask, names: () => [...started.keys()] };
}

const pass = (ms = 0) => vi.advanceTimersByTimeAsync(ms);

test("public pages render one at a time, and a private page does not wait for them", async () => {
  const { ask, started, names } = setUp();
  for (const name of ["a", "b", "c"]) ask("public", name);
  await pass(1);
  ask("private", "cart");
  await pass(1);
  expect(names()).toEqual(["a", "cart"]);
  started.get("a")();
  await pass(1);
  expect(names()).toEqual(["a", "cart", "b"]);
});

test("the excess is shed, and a render whose client has left or has waited too long is never made", async () => {
  const { ask, started, names, totals } = setUp();
  ask("public", "first");
  await pass(1);
  const clients = Array.from({ length: LIMITS.waiting }, () => ({ destroyed: false }));
  const answers = clients.map((client, n) => ask("public", `${n}`, client));
  expect(await ask("public", "excess")).toBe(503);
  for (const client of clients.slice(0, -2)) client.destroyed = true;
  started.get("first")();
  await pass(LIMITS.waitMs + 1);
  started.get(`${LIMITS.waiting - 2}`)();
  await pass(1);
  expect([await answers[0], await answers.at(-1), names().length]).toEqual([503, 503, 2]);
  expect(totals).toEqual({ rendersShed: 2, rendersAbandoned: LIMITS.waiting - 2 });
});

test("public renders rest while a shopper is being served, and never starve", async () => {
  const { queue, ask, started, names } = setUp();
  let endCheckout: () => void;
  queue.favour(new Promise((resolve) => (endCheckout = resolve)));
  for (const name of ["a", "b", "c"]) ask("public", name);
  await pass(10);
  started.get("a")();
  await pass(15);
  expect(names()).toEqual(["a"]);
  await pass(15);
  expect(names()).toEqual(["a", "b"]);
  started.get("b")();
  await pass(1);
  endCheckout();
  await pass(1);
  expect(names()).toEqual(["a", "b", "c"]);
});

test("connections that are waiting are all taken in before the next public render", async () => {
  vi.useRealTimers();
  const { queue, ask, names } = setUp();
  const rendersAtEach: number[] = [];
  const server = createServer((socket) => {
    queue.noteConnection();
    if (rendersAtEach.push(names().length) === 1) ask("public", "page");
    socket.destroy();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  vi.spyOn(performance, "now").mockReturnValue(0);
  onTestFinished(() => void vi.restoreAllMocks());
  for (let n = 0; n < 20; n++) connect(server.address().port, "127.0.0.1").resume();
  await expect.poll(() => [rendersAtEach, names()]).toEqual([Array(20).fill(0), ["page"]]);
});

test("connections that never stop coming do not starve public renders", async () => {
  const { queue, ask, names } = setUp();
  const arrive = () => {
    queue.noteConnection();
    setImmediate(arrive);
  };
  arrive();
  ask("public", "page");
  await pass(LIMITS.acceptingMs - 10);
  expect(names()).toEqual([]);
  await pass(20);
  expect(names()).toEqual(["page"]);
});

test("a render that fails frees its place", async () => {
  const { queue, ask, names } = setUp();
  const failed = queue.run("public", { destroyed: false }, () => Promise.reject(new Error("broken"))).catch(String);
  ask("public", "next");
  await pass(5);
  expect([await failed, names()]).toEqual(["Error: broken", ["next"]]);
});
