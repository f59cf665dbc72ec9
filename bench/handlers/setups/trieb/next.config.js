// The set-up that the package's README gives for ISR together with Cache Components.
const handler = require.resolve("./use-cache.js");

module.exports = {
  cacheComponents: true,
  partialPrefetching: false,
  cacheHandler: require.resolve("@trieb.work/nextjs-turbo-redis-cache"),
  cacheHandlers: { default: handler, remote: handler },
  cacheMaxMemorySize: 0,
};
