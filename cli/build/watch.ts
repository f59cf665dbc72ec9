import { watch } from "node:fs";
import { join } from "node:path";
import { bundle } from "@/bin/checkout.js";
import { ROOT } from "@/lib/platform/paths";
import type { StackInfo } from "../stack/data-folder";

const SOURCES = ["server.ts", "lib", "db", "edge", "packages/cache/src"];

/**
 * Next.js reloads only the pages. When the origin's or the edge's own code changes, this ends that process, and the
 * stack restarts it.
 */
export function reloadOnChange(info: () => StackInfo): void {
  async function reload(): Promise<void> {
    const changed: string[] = await bundle();
    const { originPids, edgePid } = info();
    if (changed.includes("server.js")) for (const pid of originPids) process.kill(pid);
    if (changed.includes("edge.js")) process.kill(edgePid);
  }
  let timer: NodeJS.Timeout | undefined;
  function changed(): void {
    clearTimeout(timer);
    timer = setTimeout(() => reload().catch(({ message }) => console.error(message)), 100);
  }
  for (const source of SOURCES) watch(join(ROOT, source), { recursive: true }, changed);
}
