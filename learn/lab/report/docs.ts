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
import { toPicture } from "./picture";
import { wrap } from "./terminal";

const DOCS = join(ROOT, "docs");
const PAGE = join(DOCS, "lab.md");
const WIDTH = 120;

const outputOf = (program: string, ...args: string[]): string =>
  execFileSync(program, args, { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });

function toMarkdown({ columns, rows }: Table): string {
  const rule = columns.map((_, column) => (column === 0 ? "---" : "---:"));
  return [columns, rule, ...rows].map((row) => `| ${row.map(figure).join(" | ")} |`).join("\n");
}

function describeSection(name: ExperimentName, section: Section, index: number): string[] {
  const { title, note, charts, table } = section;
  const file = `images/lab-${name}-${index + 1}.svg`;
  writeFileSync(join(DOCS, file), toPicture(section));
  const picture = `![${charts.map((chart) => chart.title).join("; ")}](${file})`;
  return [`### ${title}`, wrap(note, WIDTH), picture, ...(table ? [toMarkdown(table)] : [])];
}

function describe(name: ExperimentName): string {
  const result: Result = JSON.parse(outputOf(process.execPath, join(ROOT, "dist/cli.js"), "lab", name, "--json"));
  const flags = parametersOf(name).map(([key, { usual }]) => `--${flagOf(key)}=${usual}`);
  return [
    `**${EXPERIMENTS[name].question}**`,
    `\`\`\`sh\nnpx cho-pho lab ${name} ${flags.join(" ")}   # ${Math.round(result.seconds)} s\n\`\`\``,
    wrap(result.paragraph, WIDTH),
    ...result.sections.flatMap((section, index) => describeSection(name, section, index)),
  ].join("\n\n");
}

function describeMachine(): string {
  const version = (program: "postgres" | "redis"): string | undefined =>
    /\d+\.[\d.]+/.exec(outputOf(programPath(program), "--version"))?.[0];
  return wrap(
    `Measured on ${availableParallelism()} cores of ${cpus()[0]?.model.trim()} with ${Math.round(totalmem() / 2 ** 30)} GiB, under ${type()}, ` +
      `Node.js ${process.versions.node}, PostgreSQL ${version("postgres")} and Redis ${version("redis")}. ` +
      `The load average was ${figure(loadavg()[0] ?? 0)} at the start.`,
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
