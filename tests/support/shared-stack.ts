import { inject } from "vitest";
import type { StackAddress } from "./launch";

/** The stack that this worker's files take turns on. */
export const sharedStack = (): StackAddress => inject("stacks")[Number(process.env.VITEST_POOL_ID) - 1] as StackAddress;
