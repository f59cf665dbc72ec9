import { createWriteStream } from "node:fs";
import { join } from "node:path";
import type { TestProject } from "vitest/node";
import { once } from "@/lib/platform/once";
import { ROOT } from "@/lib/platform/paths";
import { type OwnStack, type StackAddress, startStack } from "./launch";

declare module "vitest" {
  interface ProvidedContext {
    stacks: StackAddress[];
  }
}

async function startLogged(_: unknown, index: number): Promise<OwnStack> {
  const stack = await startStack({ ORIGINS: "2" });
  const log = createWriteStream(join(ROOT, `dist/test-stack-${index + 1}.log`));
  for (const stream of [stack.child.stdout, stack.child.stderr]) stream?.pipe(log, { end: false });
  return stack;
}

/** Builds if need be, and starts a stack for each worker. The integration and browser projects share them. */
export default async function setup({ vitest, provide }: TestProject): Promise<() => Promise<unknown>> {
  const files = vitest.config.watch ? Number.POSITIVE_INFINITY : vitest.state.getPaths().length;
  const length = Math.min(vitest.config.maxWorkers, files);
  const stacks = await once("test-stacks", () => Promise.all(Array.from({ length }, startLogged)));
  provide(
    "stacks",
    stacks.map(({ child, output, exited, current, stop, ...address }) => address),
  );
  return () => Promise.all(stacks.map((stack) => stack.stop()));
}
