import { fork } from "node:child_process";
import { join } from "node:path";
import { ROOT } from "@/lib/platform/paths";
import type { Defer } from "@/lib/system/clean-up";
import type { Server } from "./server-main";
import type { Stores } from "./stores";
import { lateness } from "./time";

export type Call = { id: number; method: keyof Server; args: unknown[] };
export type Reply = { id: number; value?: unknown; error?: string; lateMs?: number };

/** Calls a method of the `Server` in another process. Calls begin there in the order made. */
export type Remote = <Method extends keyof Server>(
  method: Method,
  ...args: Parameters<Server[Method]>
) => Promise<Awaited<ReturnType<Server[Method]>>>;

export async function startRemote(env: Stores["env"], defer: Defer): Promise<Remote> {
  const child = fork(join(ROOT, "dist/lab-server.js"), { serialization: "advanced", stdio: [0, 2, 2, "ipc"] });
  const waiting = new Map<number, (reply: Reply) => void>();
  let calls = 0;
  child.on("message", (reply: Reply) => waiting.get(reply.id)?.(reply));
  child.on("exit", () => {
    for (const [id, settle] of waiting) settle({ id, error: "a server process of the lab died" });
  });
  defer(() => child.kill());

  const remote: Remote = (method, ...args) =>
    new Promise((resolve, reject) => {
      const id = calls++;
      waiting.set(id, ({ value, error, lateMs = 0 }) => {
        lateness.worstMs = Math.max(lateness.worstMs, lateMs);
        waiting.delete(id);
        if (error === undefined) resolve(value as never);
        else reject(new Error(error));
      });
      child.send({ id, method, args } satisfies Call, (error) => error && reject(error));
    });
  await remote("connect", env);
  return remote;
}
