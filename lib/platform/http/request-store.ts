import { AsyncLocalStorage } from "node:async_hooks";
import { once } from "../once";
import type { RequestContext } from "./request-context";

/** Carries a request's context from the origin into Next.js. It stands alone because `instrumentation.ts` may import little of Node.js. */
export const requestStore: AsyncLocalStorage<RequestContext> = once("request store", () => new AsyncLocalStorage());
