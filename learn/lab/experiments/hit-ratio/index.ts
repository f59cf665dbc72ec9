import type { ParametersOf } from "../../model/catalogue";
import { combine } from "../../model/compare";
import type { Findings } from "../../model/result";
import type { Lab } from "../../rig/lab";
import { expiry } from "./expiry";
import { fullRedis, NEW_PER_MB, OLD_PER_MB } from "./full";

export async function hitRatio(lab: Lab, parameters: ParametersOf<"hit-ratio">): Promise<Findings> {
  await lab.stock((OLD_PER_MB + NEW_PER_MB) * parameters.memoryMb);
  return combine(await expiry(lab, parameters), await fullRedis(lab, parameters.memoryMb));
}
