import lighthouse from "lighthouse";
import { median } from "../../report";
import { asNewcomer } from "./site";

const RUNS = 5;
const CATEGORIES = ["performance", "accessibility", "best-practices", "seo"];

/** The median score in each category, with Lighthouse's own mobile settings. */
export async function lighthouseScores(url: string): Promise<string> {
  const runs: Record<string, { score: number | null }>[] = [];
  while (runs.length < RUNS) {
    const run = await asNewcomer((page) => lighthouse(url, { onlyCategories: CATEGORIES }, undefined, page));
    if (!run || run.lhr.runtimeError) throw new Error(`Lighthouse failed on ${url}: ${run?.lhr.runtimeError?.message}`);
    runs.push(run.lhr.categories);
  }
  const score = (name: string): number => Math.round(100 * median(runs.map((run) => run[name]?.score ?? Number.NaN)));
  return CATEGORIES.map((name) => `${name} ${score(name)}`).join(", ");
}
