export { useCacheHandler as default } from "#next-handlers";
