import { type Defer, withCleanUp } from "@/lib/system/clean-up";
import { ensurePrograms } from "@/lib/system/install";
import { step } from "@/lib/system/progress";
import { stopRequested } from "@/lib/system/signals";
import { table } from "../report";
import { tryBehaviours } from "./behaviours";
import { prepareContenders } from "./contenders";
import site from "./site/package.json" with { type: "json" };
import { type Effort, measureSpeed } from "./speed";

function versions(): string {
  const pinned = Object.entries(site.dependencies).filter(([name]) => /^next$|cache/.test(name));
  const isOld = Number.parseInt(process.versions.node, 10) < 22;
  const caveat = isOld ? " The handler of @mrjasonroy asks for Node.js 22, which is newer than this run's." : "";
  return `${pinned.map((entry) => entry.join(" ")).join(", ")}.${caveat}`;
}

async function compare(effort: Effort, defer: Defer): Promise<void> {
  const contenders = await prepareContenders(defer);
  function print(heading: string, rows: [string, unknown[]][]): void {
    const named = (cells: unknown[]) => Object.fromEntries(contenders.map(({ name }, n) => [name, cells[n]]));
    console.log(`\n${table(rows.map(([label, cells]) => ({ [heading]: label, ...named(cells) })))}`);
  }
  console.log(`\n${versions()}`);

  const columns: Record<string, string>[] = [];
  for (const one of contenders) columns.push(await step(`Behaviours of ${one.name}`, () => tryBehaviours(one)));
  const labels = Object.keys(columns[0] ?? {});
  print(
    "Three instances",
    labels.map((label) => [label, columns.map((column) => column[label])]),
  );
  // Varnish has stopped, and purges that are tried again and again would disturb the timings.
  for (const { env } of contenders) delete env.PURGE_URLS;
  print("One instance", Object.entries(await measureSpeed(contenders, effort)));
}

/** Prints two tables that compare Next.js cache handlers: how each behaves, and how fast it is. */
export async function compareHandlers(effort: Effort): Promise<void> {
  await ensurePrograms(["postgres", "redis", "varnish", "varnish-modules"]);
  // Ctrl-C would otherwise leave a whole installation of Next.js in a temporary folder.
  const interrupted = stopRequested().then(() => Promise.reject(new Error("interrupted")));
  await withCleanUp((defer) => Promise.race([compare(effort, defer), interrupted]));
}
