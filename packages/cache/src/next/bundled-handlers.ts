// Next.js bundles a copy of the handlers into a proxy, middleware and edge routes. It gets these, which open no stores.
// On a server of one's own, edge code is handed the process's real `cacheHandler`, and a proxy caches nothing.
import { RUNTIME, shared } from "./runtime.ts";

export class IncrementalCacheHandler {
  async get(): Promise<null> {
    return null;
  }

  async set(): Promise<void> {}

  /** Next.js also leaves a proxy's handler in a global, where code that runs outside of a render may find it. */
  async revalidateTag(tags: string | string[], durations?: { expire?: number }): Promise<void> {
    await shared[RUNTIME]?.revalidate([tags].flat(), durations);
  }

  resetRequestCache(): void {}
}

const nothing = async (): Promise<undefined> => undefined;

export const useCacheHandler = {
  get: nothing,
  set: nothing,
  refreshTags: nothing,
  updateTags: nothing,
  /** `updateTags`, as Next.js 15 names it. */
  expireTags: nothing,
  getExpiration: async (): Promise<number> => 0,
};
