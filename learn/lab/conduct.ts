import { cpus, loadavg } from "node:os";
import { withCleanUp } from "@/lib/system/clean-up";
import { edge } from "./experiments/edge";
import { forgottenTag } from "./experiments/forgotten-tag";
import { hitRatio } from "./experiments/hit-ratio";
import { midnight } from "./experiments/midnight";
import { patterns } from "./experiments/patterns";
import { stalePrice } from "./experiments/stale-price";
import { stampede } from "./experiments/stampede";
import { tiers } from "./experiments/tiers";
import type { ExperimentName, ParametersOf } from "./model/catalogue";
import { duration, figure } from "./model/format";
import type { Findings, Progress, Result } from "./model/result";
import { type Lab, openLab } from "./rig/lab";
import { lateness } from "./rig/time";

/** An experiment may speak only of what it measured. */
type Experiment<Parameters> = (lab: Lab, parameters: Parameters) => Promise<Findings>;

const EXPERIMENTS: { [Name in ExperimentName]: Experiment<ParametersOf<Name>> } = {
  edge,
  "forgotten-tag": forgottenTag,
  "hit-ratio": hitRatio,
  midnight,
  patterns,
  "stale-price": stalePrice,
  stampede,
  tiers,
};

/** A step that starts later than this is more than a pause for garbage collection would explain. */
const BEHIND_MS = 250;
/** With more tasks than this for each core, the stores are slow to answer even while every step starts on time. */
const BUSY_LOAD = 2;

/** `parameters` have passed the experiment's schema. */
export async function conduct(
  name: ExperimentName,
  parameters: Record<string, number>,
  onProgress: (progress: Progress) => void,
): Promise<Result> {
  const startedAt = Date.now();
  const [load = 0] = loadavg();
  const experiment = EXPERIMENTS[name] as Experiment<unknown>;
  const findings = await withCleanUp(async (defer) => experiment(await openLab(onProgress, defer), parameters));
  const causes = [
    lateness.worstMs > BEHIND_MS && `a step began ${duration(lateness.worstMs)} late`,
    load > BUSY_LOAD * Math.max(1, cpus().length) && `its load average was ${figure(load)} at the start`,
  ].filter(Boolean);
  if (causes.length > 0) {
    findings.warning ??=
      `The machine fell behind: ${causes.join(", and ")}. Times are longer than a quiet machine's, and a cache that was ` +
      "held up may have made extra loads.";
  }
  return { experiment: name, parameters, seconds: (Date.now() - startedAt) / 1000, ...findings };
}
