export { IncrementalCacheHandler as default } from "#next-handlers";
