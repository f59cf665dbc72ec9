// Next.js bundles the handlers into middleware and edge routes, where there are no sockets. It never uses that copy on
// a server of one's own, because it hands the sandbox the Node.js process's handler.
export const IncrementalCacheHandler = undefined;
export const useCacheHandler = undefined;
