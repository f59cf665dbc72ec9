import { chmodSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { EXPERIMENT_NAMES } from "@/learn/lab/model/catalogue";
import { ROOT } from "@/lib/platform/paths";
import { startTime } from "@/lib/system/pid-file";
import { eventually } from "../../support/eventually";
import { launch, removeDir, runCli, tempDir } from "../../support/launch";

test("with no name it lists the experiments, and a bad argument exits 2", async () => {
  const list = await runCli(["lab"]);
  expect(list.code).toBe(0);
  for (const name of EXPERIMENT_NAMES) expect(list.output).toContain(name);
  expect(await runCli(["lab", "tiers", "--reads=0"])).toEqual({
    code: 2,
    output: expect.stringMatching(/--reads.*must be a whole number from 100 to 50000/),
  });
});

test.each([
  ["it is killed", undefined],
  // The trailing command keeps the shell from becoming the lab itself.
  ["its parent is killed", ["/bin/sh", "-c", '"$@"; true', "sh", process.execPath, join(ROOT, "bin/cho-pho.js")]],
])("no server and no file is left when %s", async (_, command) => {
  const TMPDIR = tempDir();
  chmodSync(TMPDIR, 0o755);
  onTestFinished(() => removeDir(TMPDIR));
  const { child, output } = launch(["lab", "tiers", "--ttl-ms=10000"], { TMPDIR }, command && { command });
  await eventually(() => expect(output()).toContain("Changing a price"), 90_000);

  const folder = join(TMPDIR, readdirSync(TMPDIR).find((name) => name.startsWith("cho-pho-lab-")) ?? "");
  const pids = ["postgres/postmaster.pid", "redis.log"].map((file) =>
    parseInt(readFileSync(join(folder, file), "utf8"), 10),
  );
  expect(pids.filter(startTime)).toHaveLength(2);

  child.kill("SIGKILL");
  await eventually(() => expect([...pids.filter(startTime), ...readdirSync(TMPDIR)]).toEqual([]));
  expect(output()).not.toContain("Timing reads");
});

// On Linux, redis-server is found by PATH alone.
test.runIf(process.platform === "linux")("for the admin, it names a missing program and installs nothing", async () => {
  const { code, output } = await runCli(["lab", "tiers", "--json-lines"], { PATH: "/nowhere" });
  expect([code, JSON.parse(output).error]).toEqual([1, expect.stringContaining("this host lacks redis")]);
});
