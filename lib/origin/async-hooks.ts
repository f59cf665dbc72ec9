import { AsyncLocalStorage } from "node:async_hooks";

type Run = (work: () => Promise<void>) => Promise<void>;

/**
 * Before Node.js 24, an `AsyncLocalStorage` that has been used runs hooks for every request of the process, a price's
 * included. Only Next.js needs the storages, so they are disabled whenever none of its work, which must go through the
 * returned function, is under way. Their next `run` enables them again.
 */
export function pauseHooksWhenIdle(): Run {
  if (Number.parseInt(process.versions.node, 10) >= 24) return (work) => work();
  const enabled = new Set<AsyncLocalStorage<unknown>>();
  const { run } = AsyncLocalStorage.prototype;
  AsyncLocalStorage.prototype.run = function (this: AsyncLocalStorage<unknown>, ...values: unknown[]) {
    enabled.add(this);
    return Reflect.apply(run, this, values);
  };

  let running = 0;
  function pause(): void {
    if (running > 0) return;
    for (const storage of enabled) storage.disable();
    enabled.clear();
  }
  return async (work) => {
    running++;
    try {
      await work();
    } finally {
      if (--running === 0) setImmediate(pause);
    }
  };
}
