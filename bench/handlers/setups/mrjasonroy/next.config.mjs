// The set-up that the package's README recommends. It has no `cacheHandler`, so pages stay on each instance's disk.
const handler = `${import.meta.dirname}/use-cache.mjs`;

export default {
  cacheComponents: true,
  partialPrefetching: false,
  cacheHandlers: { default: handler, remote: handler },
  cacheMaxMemorySize: 0,
};
