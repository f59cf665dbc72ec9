import { conduct } from "@/learn/lab/conduct";
import type { ExperimentName } from "@/learn/lab/model/catalogue";
import type { Message, Progress } from "@/learn/lab/model/result";
import { toText } from "@/learn/lab/report/terminal";
import { ensurePrograms, installAdvice } from "@/lib/system/install";
import { PROGRAMS } from "@/lib/system/programs";
import { labProgram, type Output } from "../lab-arguments";

const NEEDED = ["postgres", "redis"] as const;
const DEADLINE_MINUTES = 5;

export async function run(args: string[]): Promise<void> {
  await labProgram(runExperiment).parseAsync(args, { from: "user" });
}

/** It handles no signal: the servers and the folder go when this process does, however it goes. */
async function runExperiment(name: ExperimentName, parameters: Record<string, number>, output: Output): Promise<void> {
  const send = (message: Message): void => console.log(JSON.stringify(message));
  function fail({ message }: Error): never {
    if (output === "json-lines") send({ error: message });
    else console.error(`cho-pho: ${message}`);
    process.exit(1);
  }
  function show(progress: Progress): void {
    if (output === "json-lines") send({ progress });
    else console.error(`[${String(Math.round(progress.share * 100)).padStart(3)}%] ${progress.step}`);
  }

  // A program that reads our output, such as the admin, must not cause an install.
  const missing = NEEDED.filter((program) => PROGRAMS[program].find().length === 0);
  if (output === "json-lines" && missing.length > 0) {
    fail(
      new Error(
        `The lab starts servers of its own, and this host lacks ${missing.join(" and ")}. ${installAdvice(missing)}`,
      ),
    );
  }
  await ensurePrograms([...NEEDED]);

  const parent = process.ppid;
  setInterval(() => process.ppid !== parent && process.exit(1), 500).unref();
  setTimeout(
    fail,
    DEADLINE_MINUTES * 60_000,
    new Error(`the run passed its limit of ${DEADLINE_MINUTES} minutes`),
  ).unref();
  process.on("uncaughtException", fail);

  const result = await conduct(name, parameters, show).catch(fail);
  if (output === "json-lines") send({ result });
  else console.log(output === "json" ? JSON.stringify(result) : toText(result));
}
