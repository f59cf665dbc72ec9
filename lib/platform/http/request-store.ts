import { AsyncLocalStorage } from "node:async_hooks";
import { once } from "../once";
import type { Visit } from "./request-context";

/** Carries a visit from the origin into Next.js. It stands alone because `instrumentation.ts` may import little of Node.js. */
export const visits: AsyncLocalStorage<Visit> = once("visits", () => new AsyncLocalStorage());
