import { Argument } from "commander";
import { createProgram, parseWith } from "@/cli/program";
import { ensurePrograms } from "@/cli/system/install";
import { wholeNumber } from "@/lib/platform/http/fields";
import { hardware, table } from "./report";
import { Rig } from "./rig";
import { measureBrowser } from "./suites/browser";
import { measureBuilds } from "./suites/builds";
import { measureEdges } from "./suites/edge";
import { measureFreshness } from "./suites/freshness";
import { measureOrigin } from "./suites/origin";
import { measureHotPages, measureLongTail } from "./suites/page-views";
import { measureSoak } from "./suites/soak";
import { measureWide } from "./suites/wide";

const SUITES: Record<string, (rig: Rig) => Promise<object[]>> = {
  origin: measureOrigin,
  edge: measureEdges,
  freshness: measureFreshness,
  browser: measureBrowser,
  builds: measureBuilds,
  tail: measureLongTail,
  hot: measureHotPages,
  wide: measureWide,
  soak: measureSoak,
};

const program = createProgram("npm run bench --")
  .addArgument(new Argument("[suites...]", "all of them by default").choices(Object.keys(SUITES)))
  .option("--size <products>", "the catalogue's size", parseWith(wholeNumber(2000, 5_000_000)), 48_000)
  .parse();
const { size } = program.opts<{ size: number }>();
const chosen = Object.entries(SUITES).filter(([name]) => program.args.length === 0 || program.args.includes(name));

await ensurePrograms(["wrk", ...(chosen.some(([name]) => name === "browser") ? (["chromium"] as const) : [])]);
console.log(hardware());
for (const [name, measure] of chosen) {
  console.error(`\n${name}: starting a shop of ${size} products`);
  const rig = await Rig.start(size);
  console.log(`\n${table(await measure(rig).finally(() => rig.stop()))}`);
}
