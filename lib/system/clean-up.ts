/** Registers a clean-up, such as stopping a server that has just been started. */
export type Defer = (cleanUp: () => unknown) => void;

/** Runs `work`, and then its clean-ups, the last one first. One that is registered during the clean-up runs too. */
export async function withCleanUp<Result>(work: (defer: Defer) => Promise<Result>): Promise<Result> {
  const cleanUps: (() => unknown)[] = [];
  try {
    return await work((cleanUp) => cleanUps.push(cleanUp));
  } finally {
    while (cleanUps.length > 0) await cleanUps.pop()?.();
  }
}
