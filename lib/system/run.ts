import { type SpawnOptions, spawn } from "node:child_process";
import { once } from "node:events";
import { basename, join } from "node:path";
import { ROOT } from "@/lib/platform/paths";
import { tether } from "./tether";

/** Runs a program to its end, and throws if it fails. Whatever it wrote to a piped stream goes into the error. */
export async function runProgram(command: string, args: string[], options: SpawnOptions = {}): Promise<void> {
  const child = spawn(command, args, { stdio: ["ignore", "pipe", "pipe"], ...options });
  tether(child, "SIGTERM");
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream?.setEncoding("utf8").on("data", (text) => (output += text));
  const [code] = await once(child, "close");
  if (code !== 0) throw new Error(`${basename(command)} failed${output && `:\n${output.trim()}`}`);
}

/** Runs a development tool from the checkout's node_modules, on our terminal. */
export function runTool(name: string, args: string[]): Promise<void> {
  return runProgram(join(ROOT, "node_modules/.bin", name), args, { cwd: ROOT, stdio: "inherit" });
}
