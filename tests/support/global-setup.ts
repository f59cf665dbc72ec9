import { createWriteStream } from "node:fs";
import { join } from "node:path";
import type { TestProject } from "vitest/node";
import { once } from "@/lib/platform/once";
import { ROOT } from "@/lib/platform/paths";
import { type StackAddress, startStack } from "./launch";

declare module "vitest" {
  interface ProvidedContext {
    stack: StackAddress;
  }
}

/** Builds if need be, and starts the one stack that the integration and browser projects share. */
export default async function setup(project: TestProject): Promise<() => Promise<void>> {
  const { child, output, exited, current, stop, ...address } = await once("test-stack", async () => {
    const stack = await startStack({ ORIGINS: "2" });
    const log = createWriteStream(join(ROOT, "dist/test-stack.log"));
    for (const stream of [stack.child.stdout, stack.child.stderr]) stream?.pipe(log, { end: false });
    return stack;
  });
  project.provide("stack", address);
  return stop;
}
