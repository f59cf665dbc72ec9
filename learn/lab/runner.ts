import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { loop, type Worker } from "@cho-pho/cache/util";
import type { Services } from "@/lib/origin/services";
import { ROOT } from "@/lib/platform/paths";
import { startWorker } from "@/lib/platform/worker";
import { commandFor } from "./model/catalogue";
import type { Message, Progress } from "./model/result";
import { claimRun, type Ending, endRun, heartbeat, type Run } from "./runs";

const HEARTBEAT_MS = 500;

/** Runs the experiments that the admin asks for. The lab is a command of its own: none of its code enters the shop. */
export function startLabRunner(services: Services): Worker {
  return startWorker(services.log, {
    name: "lab runner",
    pollMs: 1000,
    concurrency: 1,
    claim: () => claimRun(services.sql),
    process: async (run, signal) => endRun(services.sql, run.id, await follow(services, run, signal)),
  });
}

async function follow({ sql, log }: Services, run: Run, signal: AbortSignal): Promise<Ending> {
  const args = [join(ROOT, "dist/cli.js"), ...commandFor(run.experiment, run.parameters), "--json-lines"];
  // It gets none of the shop's settings, so it has no way to the shop's stores.
  const { PATH, TMPDIR, NODE_ENV } = process.env;
  const child = spawn(process.execPath, args, { cwd: "/", env: { PATH, TMPDIR, NODE_ENV }, signal });

  let progress: Progress | null = null;
  const pulse = loop(log, "lab heartbeat", HEARTBEAT_MS, async () => {
    if (!(await heartbeat(sql, run.id, progress))) child.kill();
  });

  async function readEnding(): Promise<Ending | undefined> {
    let ending: Ending | undefined;
    for await (const line of createInterface({ input: child.stdout })) {
      const message: Message = JSON.parse(line);
      if ("progress" in message) progress = message.progress;
      else ending = message;
    }
    return ending;
  }

  try {
    const [ending, errors] = await Promise.all([readEnding(), text(child.stderr), once(child, "close")]);
    return ending ?? { error: `The lab ended without a result. ${errors.slice(-500)}`.trim() };
  } catch (error) {
    child.kill();
    return { error: ((signal.reason ?? error) as Error).message };
  } finally {
    await pulse.stop();
  }
}
