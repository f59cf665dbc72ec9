import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { ensurePrograms } from "@/lib/system/install";
import { PROGRAMS } from "@/lib/system/programs";
import { runProgram } from "@/lib/system/run";
import { removeDir, tempDir } from "../support/launch";

vi.mock("@/lib/system/run");
vi.mock("@/lib/system/progress", () => ({ step: (_: string, work: () => unknown) => work() }));
vi.mock("@/lib/system/programs", async (original) => ({
  ...(await original<object>()),
  isOnPath: (name: string) => name === (process.env.TEST_PACKAGE_MANAGER ?? "apt-get"),
}));

function runAs(uid: number, CI: string): void {
  vi.spyOn(process as { getuid(): number }, "getuid").mockReturnValue(uid);
  vi.stubEnv("CI", CI);
}

beforeEach(() => {
  vi.spyOn(PROGRAMS.postgres, "find").mockReturnValue(["/usr/bin/postgres"]);
  const findRedis = vi.spyOn(PROGRAMS.redis, "find").mockReturnValue([]);
  vi.mocked(runProgram).mockImplementation(async () => void findRedis.mockReturnValue(["/usr/bin/redis-server"]));
});
afterEach(() => {
  vi.restoreAllMocks();
  vi.resetAllMocks();
  vi.unstubAllEnvs();
});

test("with no one to ask, it installs nothing, and prints the very command that it would run", async () => {
  runAs(1000, "");
  const { message } = await ensurePrograms(["postgres", "redis"]).catch((error) => error);
  expect(runProgram).not.toHaveBeenCalled();
  const [, printed] = message.split("\n\n");
  const words = execFileSync("/bin/sh", ["-c", `printf '%s\\0' ${printed}`], { encoding: "utf8" }).split("\0");

  runAs(1000, "true");
  await ensurePrograms(["postgres", "redis"]);
  const [program, args] = vi.mocked(runProgram).mock.calls[0];
  expect(words).toEqual([program, ...args, ""]);
});

test("Homebrew is not asked for Varnish's modules, which it lacks", async () => {
  runAs(1000, "true");
  vi.stubEnv("TEST_PACKAGE_MANAGER", "brew");
  vi.spyOn(PROGRAMS["varnish-modules"], "find").mockReturnValue([]);
  await expect(ensurePrograms(["varnish-modules"])).rejects.toThrow("comes without the modules");
  expect(runProgram).not.toHaveBeenCalled();
});

test("PostgreSQL is found under Homebrew's prefix, where it is not on the PATH", () => {
  const prefix = tempDir();
  onTestFinished(() => removeDir(prefix));
  const folder = join(prefix, "opt/postgresql@17/bin");
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "postgres"), "");
  vi.stubEnv("HOMEBREW_PREFIX", prefix);
  vi.mocked(PROGRAMS.postgres.find).mockRestore();
  expect(PROGRAMS.postgres.find()).toContain(join(folder, "postgres"));
});

test.each([
  [0, "", "/bin/sh"],
  [1000, "true", "sudo"],
])("as user %i with CI=%s, it installs what is missing and disables its service", async (uid, CI, command) => {
  runAs(uid, CI);
  await ensurePrograms(["postgres", "redis"]);
  const [program, args] = vi.mocked(runProgram).mock.calls[0];
  expect(program).toBe(command);
  expect(args.at(-1)).toMatch(/policy-rc\.d.*recommends redis-server\n.*in redis-server; do systemctl disable/s);
  // With -n the shell checks the syntax and runs nothing.
  execFileSync("/bin/sh", ["-n"], { input: args.at(-1) });
});
