/** `npm run lab:docs [name…]`: runs experiments with their usual parameters, and rewrites their part of docs/lab.md. */
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { availableParallelism, cpus, loadavg, totalmem, type } from "node:os";
import { join } from "node:path";
import { ROOT } from "@/lib/platform/paths";
import { programPath } from "@/lib/system/programs";
import { runTool } from "@/lib/system/run";
import {
  EXPERIMENT_NAMES,
  EXPERIMENTS,
  type ExperimentName,
  flagOf,
  isExperiment,
  parametersOf,
} from "../model/catalogue";
import { figure } from "../model/format";
import type { Result, Section, Table } from "../model/result";
import { medianOf } from "./median";
import { toPicture } from "./picture";
import { wrap } from "./terminal";

const DOCS = join(ROOT, "docs");
const PAGE = join(DOCS, "lab.md");
const WIDTH = 120;

/** These give timings, or counts that vary by chance. The others' figures are means already, or repeat exactly. */
const REPEATED: ExperimentName[] = ["midnight", "patterns", "tiers"];
const RUNS = 3;
/** The sections whose charts do not show their chief figures. */
const WITH_TABLE = ["Old prices", "The races", "Misses and the bound"];

const outputOf = (program: string, ...args: string[]): string =>
  execFileSync(program, args, { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });

function toMarkdown({ columns, rows }: Table): string {
  const rule = columns.map((_, column) => (column === 0 ? "---" : "---:"));
  return [columns, rule, ...rows].map((row) => `| ${row.map(figure).join(" | ")} |`).join("\n");
}

function describeSection(name: ExperimentName, section: Section, index: number): string[] {
  const { title, table } = section;
  const file = `images/lab-${name}-${index + 1}.svg`;
  writeFileSync(join(DOCS, file), toPicture(section));
  return [`![${title}](${file})`, ...(table && WITH_TABLE.includes(title) ? [toMarkdown(table)] : [])];
}

function describe(name: ExperimentName): string {
  const run = (): Result => JSON.parse(outputOf(process.execPath, join(ROOT, "dist/cli.js"), "lab", name, "--json"));
  const results = Array.from({ length: REPEATED.includes(name) ? RUNS : 1 }, run);
  const warning = results.find((result) => result.warning)?.warning;
  if (warning) console.error(`${warning}\nThe page will say so. On a quieter machine: npm run lab:docs -- ${name}`);
  const flags = parametersOf(name).map(([key, { usual }]) => `--${flagOf(key)}=${usual}`);
  return [
    EXPERIMENTS[name].question,
    `\`\`\`sh\nnpx cho-pho lab ${name} ${flags.join(" ")}\n\`\`\``,
    ...(warning ? [wrap(warning, WIDTH)] : []),
    ...medianOf(results.map(({ sections }) => sections)).flatMap((section, index) =>
      describeSection(name, section, index),
    ),
  ].join("\n\n");
}

function describeMachine(): string {
  const version = (program: "postgres" | "redis"): string | undefined =>
    /\d+\.[\d.]+/.exec(outputOf(programPath(program), "--version"))?.[0];
  return wrap(
    `Measured on ${availableParallelism()} cores of ${cpus()[0]?.model.trim()} with ${Math.round(totalmem() / 2 ** 30)} GiB, under ${type()}, ` +
      `Node.js ${process.versions.node}, PostgreSQL ${version("postgres")} and Redis ${version("redis")}. ` +
      `The load average was ${figure(loadavg()[0] ?? 0)} at the start. The figures of ${new Intl.ListFormat("en-GB").format(REPEATED)} ` +
      `are medians of ${RUNS} runs.`,
    WIDTH,
  );
}

function replacePart(part: string, text: string): void {
  const between = new RegExp(`(?<=<!-- ${part} -->\n).*?(?=<!-- /${part} -->)`, "s");
  writeFileSync(
    PAGE,
    readFileSync(PAGE, "utf8").replace(between, () => `\n${text}\n\n`),
  );
}

const machine = describeMachine();
const asked = process.argv.slice(2);
const unknown = asked.find((name) => !isExperiment(name));
if (unknown) throw new Error(`There is no experiment "${unknown}". Choose from ${EXPERIMENT_NAMES.join(", ")}.`);
for (const name of asked.length > 0 ? asked.filter(isExperiment) : EXPERIMENT_NAMES) {
  console.error(`\n${name}`);
  replacePart(name, describe(name));
}
replacePart("machine", machine);
await runTool("biome", ["format", "--write", PAGE]);
