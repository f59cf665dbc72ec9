import { report as reportEdge } from "./experiments/edge/report";
import { run as runEdge } from "./experiments/edge/run";
import { report as reportHitRatio } from "./experiments/hit-ratio/report";
import { run as runHitRatio } from "./experiments/hit-ratio/run";
import { report as reportMidnight } from "./experiments/midnight/report";
import { run as runMidnight } from "./experiments/midnight/run";
import { report as reportPatterns } from "./experiments/patterns/report";
import { run as runPatterns } from "./experiments/patterns/run";
import { report as reportStalePrice } from "./experiments/stale-price/report";
import { run as runStalePrice } from "./experiments/stale-price/run";
import { report as reportStampede } from "./experiments/stampede/report";
import { run as runStampede } from "./experiments/stampede/run";
import { report as reportTiers } from "./experiments/tiers/report";
import { run as runTiers } from "./experiments/tiers/run";
import type { ExperimentName, ParametersOf } from "./model/catalogue";
import type { Findings, Progress, Result } from "./model/result";
import { type Lab, withLab } from "./rig/lab";

type Experiment<Parameters> = (lab: Lab, parameters: Parameters) => Promise<Findings>;

/** `run` measures, and `report` may speak only of what was measured. */
function experiment<Parameters, Measured>(
  run: (lab: Lab, parameters: Parameters) => Promise<Measured>,
  report: (measured: Measured, parameters: Parameters) => Findings,
): Experiment<Parameters> {
  return async (lab, parameters) => report(await run(lab, parameters), parameters);
}

const EXPERIMENTS: { [Name in ExperimentName]: Experiment<ParametersOf<Name>> } = {
  edge: experiment(runEdge, reportEdge),
  "hit-ratio": experiment(runHitRatio, reportHitRatio),
  midnight: experiment(runMidnight, reportMidnight),
  patterns: experiment(runPatterns, reportPatterns),
  "stale-price": experiment(runStalePrice, reportStalePrice),
  stampede: experiment(runStampede, reportStampede),
  tiers: experiment(runTiers, reportTiers),
};

/** `parameters` have passed the experiment's schema. */
export async function conduct(
  name: ExperimentName,
  parameters: Record<string, number>,
  onProgress: (progress: Progress) => void,
): Promise<Result> {
  const startedAt = Date.now();
  const findings = await withLab(onProgress, (lab) => (EXPERIMENTS[name] as Experiment<unknown>)(lab, parameters));
  return { experiment: name, parameters, seconds: (Date.now() - startedAt) / 1000, ...findings };
}
