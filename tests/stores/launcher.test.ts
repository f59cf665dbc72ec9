import { readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, onTestFinished, test, vi } from "vitest";
import { claimDataFolder } from "@/cli/stack/data-folder";
import { connect } from "@/db/client";
import { startPart } from "@/lib/system/part";
import { livePid, startTime } from "@/lib/system/pid-file";
import { startPostgres } from "@/lib/system/postgres";
import { eventually } from "../support/eventually";
import { removeDir, tempDir } from "../support/launch";

const dir = tempDir();
afterAll(() => removeDir(dir));

test.runIf(process.platform === "linux")(
  "a part restarts on a full disk, and is recorded once there is room",
  async () => {
    const printed = vi.spyOn(console, "error").mockImplementation(() => {});
    const folder = await claimDataFolder(join(dir, "full"));
    const prepare = vi.fn();
    const spec = { name: "origin", command: "sleep", args: ["600"], probe: async () => {}, restart: true, prepare };
    const part = await startPart({ ...spec, onSpawn: folder.track });
    onTestFinished(() => part.stop().then(folder.release));

    const [first, pidFile] = [part.pid, join(folder.dir, "pids/origin")];
    rmSync(pidFile);
    symlinkSync("/dev/full", pidFile);
    prepare.mockImplementationOnce(() => writeFileSync(pidFile, "no room"));
    process.kill(first, "SIGKILL");
    await eventually(() => expect(printed).toHaveBeenCalledWith(expect.stringMatching(/cannot write.*ENOSPC/)));
    expect(part.pid).not.toBe(first);

    rmSync(pidFile);
    await eventually(() => expect(livePid(pidFile)).toBe(part.pid));
  },
);

const options = { dir, password: "secret", settings: { fsync: "off" } };
const lockFile = join(dir, "postgres/postmaster.pid");

test.runIf(process.platform === "linux")("PostgreSQL starts over the lock file of a killed server", async () => {
  const first = await startPostgres(options);
  const lines = readFileSync(lockFile, "utf8").split("\n");
  await first.stop();
  const reused = await startPart({ name: "other", command: "sleep", args: ["600"], probe: async () => {} });
  onTestFinished(reused.stop);
  for (const left of ["", [reused.pid, ...lines.slice(1)].join("\n")]) {
    writeFileSync(lockFile, left);
    await (await startPostgres(options)).stop();
  }
  expect(startTime(reused.pid)).not.toBe("");
});

test("a start waits for a killed server's last backend, and never takes a living server's lock", async () => {
  const first = await startPostgres(options);
  const sql = connect(first.url, { max: 1 });
  const [{ backend }] = await sql<[{ backend: number }]>`SELECT pg_backend_pid() AS backend`;
  process.kill(backend, "SIGSTOP");

  const starting = startPostgres(options);
  const logged = (text: string) =>
    vi.waitFor(() => expect(readFileSync(join(dir, "postgres.log"), "utf8")).toContain(text), {
      timeout: 15_000,
      interval: 10,
    });
  try {
    await logged("already exists");
    process.kill(first.pid, "SIGKILL");
    await logged("still in use");
  } finally {
    process.kill(backend, "SIGKILL");
    await sql.end({ timeout: 0 });
    await first.stop();
    await (await starting).stop();
  }
});
