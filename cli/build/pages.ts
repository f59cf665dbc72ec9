import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "@/lib/platform/paths";
import { step } from "@/lib/system/progress";
import { runProgram } from "@/lib/system/run";
import { unlinkExternals } from "./unlink-externals";

const SOURCES = [
  "app",
  "components",
  "db",
  "packages/cache/src",
  "learn",
  "lib",
  "public",
  "instrumentation.ts",
  "instrumentation-client.ts",
  "next.config.ts",
  "package-lock.json",
];
const STAMP = join(ROOT, ".next/source-hash");

function filesUnder(path: string): string[] {
  const stats = statSync(join(ROOT, path), { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats ? [path] : [];
  return readdirSync(join(ROOT, path)).flatMap((name) => filesUnder(join(path, name)));
}

function sourceHash(): string {
  const hash = createHash("sha256");
  for (const file of SOURCES.flatMap(filesUnder).sort())
    hash.update(`${file}\0`).update(readFileSync(join(ROOT, file)));
  return hash.digest("hex");
}

/** Runs `next build`, unless `.next` was built from these very sources. */
export async function buildPages(): Promise<void> {
  const hash = sourceHash();
  if (existsSync(STAMP) && readFileSync(STAMP, "utf8") === hash) return;
  rmSync(STAMP, { force: true });
  await step("Building the pages", () =>
    runProgram(join(ROOT, "node_modules/.bin/next"), ["build"], {
      cwd: ROOT,
      env: { ...process.env, NODE_ENV: "production", NEXT_TELEMETRY_DISABLED: "1" },
    }),
  );
  unlinkExternals(ROOT);
  writeFileSync(STAMP, hash);
}
