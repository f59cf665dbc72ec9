import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { ROOT } from "@/lib/platform/paths";
import { launch } from "../../support/launch";

export const SLOW = { timeout: 320_000 };

/** Runs the real command, and checks what every result has in common. */
export async function lab(...args: string[]) {
  const { child, exited, output } = launch(["lab", ...args, "--json"]);
  let json = "";
  child.stdout?.on("data", (text) => (json += text));
  expect(await exited, output()).toBe(0);
  expect(json).not.toMatch(/NaN|undefined|Infinity|null/);
  const result = JSON.parse(json);
  for (const { charts } of result.sections) expect(charts).not.toEqual([]);
  return result;
}

const FOLDER = join(ROOT, "docs/learn");
const results = new Map();

/**
 * The result of the command that a lesson prints, which runs once however many lessons share it. Every name that the
 * lesson puts in quotes must be a section, a row or a column of that result.
 */
export async function lesson(number: number, experiment: string) {
  const file = readdirSync(FOLDER).find((name) => parseInt(name, 10) === number);
  const text = readFileSync(join(FOLDER, file), "utf8");
  const runIt = /^## Run it$(.*?)^## /ms.exec(text)[1];
  const commands = [...runIt.matchAll(/^npx cho-pho lab (.*)$/gm)];
  const [, command] = commands.find(([, line]) => line.startsWith(experiment));
  if (!results.has(command)) results.set(command, lab(...command.split(" ")));
  const result = await results.get(command);

  const tables = result.sections.flatMap(({ table }) => table ?? []);
  const names = [
    ...result.sections.map(({ title }) => title),
    ...tables.flatMap(({ columns, rows }) => [...columns, ...rows.map(([name]) => name)]),
  ];
  const [aboutIt] = runIt.slice(runIt.indexOf(command)).split("```sh");
  const quoted = [...aboutIt.matchAll(/"([^"]+)"/g)].map(([, name]) => name.replace(/\s+/g, " "));
  expect(quoted).not.toEqual([]);
  expect(names).toEqual(expect.arrayContaining(quoted));

  /** A figure, found as the lesson's reader finds it. */
  function cell(row: string, column: string) {
    const { columns, rows } = tables.find(
      (table) => table.columns.includes(column) && table.rows.some(([name]) => name === row),
    );
    return rows.find(([name]) => name === row)[columns.indexOf(column)];
  }
  return { ...result, cell };
}
