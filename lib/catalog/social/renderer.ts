import { type ChildProcess, fork } from "node:child_process";
import { join } from "node:path";
import { ROOT } from "@/lib/platform/paths";
import type { Brand } from "./path";

export interface RenderRequest {
  name: string;
  picture: Buffer;
  brand: Brand;
  logo?: Buffer;
}

const IDLE_MS = 30_000;
const TIMEOUT_MS = 20_000;

let renderer: ChildProcess | undefined;
let killTimer: NodeJS.Timeout | undefined;

/**
 * Renders a social image; one call at a time. @vercel/og blocks the event loop and never gives its memory back, so it
 * runs in a child process, which starts on demand and ends when idle.
 */
export async function renderInChild(request: RenderRequest): Promise<Buffer> {
  if (!renderer?.connected || renderer.killed) {
    renderer = fork(join(ROOT, "dist/image-renderer.js"), { serialization: "advanced", execArgv: [] });
  }
  const child = renderer;
  killAfter(child, TIMEOUT_MS);
  try {
    return await new Promise((resolve, reject) => {
      child.once("message", resolve).on("error", reject);
      child.once("exit", (code, signal) => reject(new Error(`The renderer ended with ${signal ?? code}`)));
      child.send(request);
    });
  } finally {
    child.removeAllListeners("exit").removeAllListeners("error");
    killAfter(child, IDLE_MS);
  }
}

function killAfter(child: ChildProcess, ms: number): void {
  clearTimeout(killTimer);
  killTimer = setTimeout(() => child.kill("SIGKILL"), ms);
}
