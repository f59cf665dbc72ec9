import type { Command } from "commander";
import { EXPERIMENT_NAMES, EXPERIMENTS, type ExperimentName, flagOf, parametersOf } from "@/learn/lab/model/catalogue";
import { wholeNumber } from "@/lib/platform/http/fields";
import { quote } from "@/lib/platform/http/parse";
import { createProgram, parseWith } from "./program";

export type Output = "text" | "json" | "json-lines";
type RunExperiment = (name: ExperimentName, parameters: Record<string, number>, output: Output) => Promise<void>;

/** `cho-pho lab`, with a subcommand for each experiment and an option for each of its parameters. */
export function labProgram(run: RunExperiment): Command {
  const lab = createProgram("cho-pho lab")
    .usage("<name> [options]")
    .option("--json", "print the result as one object")
    .option("--json-lines", "print a line of JSON for each step, and then the result")
    .configureHelp({ showGlobalOptions: true });
  const output = (): Output => (lab.opts().jsonLines ? "json-lines" : lab.opts().json ? "json" : "text");

  for (const name of EXPERIMENT_NAMES) {
    const experiment = lab.command(name).description(EXPERIMENTS[name].question);
    for (const [key, { label, min, usual, max }] of parametersOf(name)) {
      experiment.option(
        `--${flagOf(key)} <n>`,
        `${label}, from ${min} to ${max}`,
        parseWith(wholeNumber(min, max)),
        usual,
      );
    }
    experiment.action((parameters) => run(name, parameters, output()));
  }
  return lab.argument("[name]").action((name?: string) => {
    if (name) lab.error(`error: there is no experiment ${quote(name)}. Choose from ${EXPERIMENT_NAMES.join(", ")}`);
    console.log(output() === "text" ? lab.helpInformation() : JSON.stringify(EXPERIMENTS));
  });
}
