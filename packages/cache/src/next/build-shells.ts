import {
  type CacheHandler,
  type CacheHandlerContext,
  type CacheHandlerValue,
  FileSystemCache,
  nextNow,
  withoutResumeData,
} from "./internals.ts";

const shells = new Map<string, CacheHandlerValue>();

/**
 * The build's pages may be older than a change that nobody saw, so they are rendered again. Only two kinds cannot be:
 * the Pages Router's loading page, and an empty shell of a dynamic route. They are served without the build's data.
 */
export async function buildShell(
  key: string,
  context: Parameters<CacheHandler["get"]>[1],
  handlerContext: CacheHandlerContext,
): Promise<CacheHandlerValue | undefined> {
  const isLoadingPage = context.kind === "PAGES" && context.isFallback;
  if (!isLoadingPage && !(context.kind === "APP_PAGE" && key.includes("/["))) return undefined;
  let shell = shells.get(key);
  if (!shell) {
    const files = new FileSystemCache({ ...handlerContext, flushToDisk: false, maxMemoryCacheSize: 0 });
    const built = await files.get(key, context);
    shell = (isLoadingPage ? built : built && emptied(built)) ?? undefined;
    if (shell) shells.set(key, shell);
  }
  return shell && { ...shell, lastModified: nextNow() };
}

function emptied({ value, ...rest }: CacheHandlerValue): CacheHandlerValue | undefined {
  if (value?.kind !== "APP_PAGE" || value.html !== "" || !value.postponed) return undefined;
  const segmentData = new Map([...(value.segmentData ?? [])].filter(([name]) => name === "/_tree"));
  return { ...rest, value: { ...value, postponed: withoutResumeData(value.postponed), segmentData } };
}
