import type { ParametersOf } from "../../model/catalogue";
import type { Lab } from "../../rig/lab";
import { forEachKey } from "../../rig/numbers";
import { type Expiry, measureExpiry } from "./expiry";
import { type Full, measureFull, NEW_PER_MB, OLD_PER_MB, POLICIES, type Policy } from "./full";

export type Parameters = ParametersOf<"hit-ratio">;

/** `floor` is the least hit ratio that the bound allows: 1 − keys ÷ TTL ÷ rate. */
export type AtTtl = Expiry & { ttl: number; floor: number };

export interface Measured {
  expiry: AtTtl[];
  full: Record<Policy, Full>;
}

const SHARES_OF_TTL = [0.1, 0.25, 0.5, 1];

export async function run(lab: Lab, { keys, ttl: longest, rate, memoryMb }: Parameters): Promise<Measured> {
  await lab.stock((OLD_PER_MB + NEW_PER_MB) * memoryMb);
  const expiry: AtTtl[] = [];
  for (const share of SHARES_OF_TTL) {
    const ttl = longest * share;
    const readsPerKey = (rate * ttl) / keys;
    lab.progress(0.15 + 0.35 * share, `Reading as if the TTL were ${ttl} s`);
    expiry.push({ ttl, floor: Math.max(0, 1 - 1 / readsPerKey), ...(await measureExpiry(lab, readsPerKey)) });
  }
  const full = await forEachKey(POLICIES, (policy, index) => {
    lab.progress(0.7 + 0.15 * index, `Filling Redis under ${policy}`);
    return measureFull(lab, policy, memoryMb);
  });
  return { expiry, full };
}
