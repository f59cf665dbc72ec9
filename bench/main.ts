import { Argument } from "commander";
import { createProgram, parseWith } from "@/cli/program";
import { wholeNumber } from "@/lib/platform/http/fields";
import { withCleanUp } from "@/lib/system/clean-up";
import { ensurePrograms } from "@/lib/system/install";
import { compareHandlers } from "./handlers";
import { hardware, table } from "./report";
import { Rig } from "./rig";
import { measureBrowser } from "./suites/browser";
import { measureBuilds } from "./suites/builds";
import { measureEdges } from "./suites/edge";
import { measureFreshness } from "./suites/freshness";
import { measureImport } from "./suites/import";
import { measureNarrow } from "./suites/narrow";
import { measureOrders } from "./suites/orders";
import { measureOrigin } from "./suites/origin";
import { measureHotPages, measureLongTail } from "./suites/page-views";
import { measureSoak } from "./suites/soak";
import { measureListings, measureWide } from "./suites/wide";
import { measureWrites, WRITE_SETUPS } from "./suites/writes";

const SUITES: Record<string, (rig: Rig) => Promise<object[]>> = {
  origin: measureOrigin,
  edge: measureEdges,
  freshness: measureFreshness,
  browser: measureBrowser,
  builds: measureBuilds,
  tail: measureLongTail,
  hot: measureHotPages,
  listings: measureListings,
  wide: measureWide,
  orders: (rig) => measureOrders(rig, orders),
  soak: measureSoak,
  import: measureImport,
};

const program = createProgram("npm run bench --")
  .addArgument(
    new Argument("[suites...]", "all of them by default").choices([
      ...Object.keys(SUITES),
      "handlers",
      "writes",
      "narrow",
    ]),
  )
  .option("--size <products>", "the catalogue's size", parseWith(wholeNumber(2000, 5_000_000)), 48_000)
  .option("--orders <count>", "orders: how many the shop has", parseWith(wholeNumber(100, 10_000_000)), 1_000_000)
  .option("--seconds <count>", "writes: the length of each run", parseWith(wholeNumber(1, 60)), 4)
  .option("--rounds <count>", "handlers: the rounds of each race", parseWith(wholeNumber(1, 100)), 5)
  .option(
    "--entries <count>",
    "handlers: the size of the large invalidation",
    parseWith(wholeNumber(10, 100_000)),
    100_000,
  )
  .parse();
const { size, orders, seconds, ...effort } = program.opts<{
  size: number;
  orders: number;
  seconds: number;
  rounds: number;
  entries: number;
}>();
const isChosen = (name: string): boolean => program.args.length === 0 || program.args.includes(name);
const chosen = Object.entries(SUITES).filter(([name]) => isChosen(name));

await ensurePrograms(["wrk", ...(chosen.some(([name]) => name === "browser") ? (["chromium"] as const) : [])]);
console.log(hardware());
for (const [name, measure] of chosen) {
  console.error(`\n${name}: starting a shop of ${size} products`);
  const rig = await Rig.start(size);
  console.log(`\n${table(await measure(rig).finally(() => rig.stop()))}`);
}
for (const [name, config] of isChosen("writes") ? Object.entries(WRITE_SETUPS) : [])
  console.log(`\n${name}\n\n${table(await withCleanUp((defer) => measureWrites(config, seconds, defer)))}`);
if (isChosen("narrow")) await measureNarrow();
if (isChosen("handlers")) await compareHandlers(effort);
