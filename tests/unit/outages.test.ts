import { spawnSync } from "node:child_process";
import { closeSync, openSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { type Log, report } from "@/lib/platform/log";
import { ROOT } from "@/lib/platform/paths";

test.each([
  ["53100", "disk-full", "disk is full"],
  ["QUEUE_TIMEOUT", "pool-busy", "connections are busy"],
  ["55P03", "locked", "has locked"],
  ["ECONNREFUSED", "database-away", "cannot reach"],
])("%s is named, and logged as %s once an interval", (code, cause, words) => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const warn = vi.fn();
  const fail = () => report({ warn } as unknown as Log, Object.assign(new Error("secret"), { code }));
  const logged = () => warn.mock.calls.map(([fields]) => [fields.cause, fields.failures].join());

  expect(fail()).toMatchObject({ status: 503, message: expect.stringContaining(words) });
  for (let n = 0; n < 500; n++) fail();
  expect(logged()).toEqual([`${cause},1`]);
  vi.runAllTimers();
  fail();
  expect(logged()).toEqual([`${cause},1`, `${cause},500`, `${cause},1`]);
});

test.runIf(process.platform === "linux")("a log on a full disk does not end the process", () => {
  const script = `
    const log = (await import("./lib/platform/log.ts")).createLog("info");
    for (const line of ["one", "two"]) await new Promise((resolve) => setTimeout(resolve, 20, log.info(line)));
    console.error("alive");`;
  const full = openSync("/dev/full", "w");
  onTestFinished(() => closeSync(full));
  const { status, stderr } = spawnSync(process.execPath, ["--import=tsx", "--input-type=module", "-e", script], {
    cwd: ROOT,
    stdio: ["ignore", full, "pipe"],
    encoding: "utf8",
    timeout: 50_000,
  });
  expect([status, stderr]).toEqual([0, "alive\n"]);
});
