import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { toolAccess } from "@/cli/backup/local-database";
import { ROOT } from "@/lib/platform/paths";
import { postgresPrograms } from "@/lib/system/cluster";

/** The formats that users' databases may have, each with the last commit that wrote it. */
export const FORMATS = [
  { format: 1, commit: "b1002bb" },
  { format: 2, commit: "db09ff7" },
];

const fileOf = (format: number): string => join(ROOT, `tests/stores/upgrade/format-${format}.sql.gz`);

function run(program: string, url: string, options: string[], input?: Buffer): string {
  const { args, env } = toolAccess(url);
  const all = program === "psql" ? args.slice(0, 1) : args;
  const path = join(postgresPrograms(""), program);
  return execFileSync(path, [...all, ...options], { env, input, encoding: "utf8", maxBuffer: 2 ** 28 });
}

/** Plain SQL, without the lines that differ from run to run or that only some versions of PostgreSQL accept. */
export function dump(url: string, ...options: string[]): string {
  return run("pg_dump", url, options).replace(/^(\\(un)?restrict .*|SET transaction_timeout.*)\n/gm, "");
}

/** Keeps a database for the quick upgrade test. The files in `assets` are cut short, as they are most of its size. */
export function saveDump(url: string, format: number): void {
  writeFileSync(fileOf(format), gzipSync(dump(url).replace(/(\t\\\\x[0-9a-f]{32})[0-9a-f]+/g, "$1")));
}

export function loadDump(url: string, format: number): void {
  run("psql", url, ["--no-psqlrc", "--set=ON_ERROR_STOP=1"], gunzipSync(readFileSync(fileOf(format))));
}
