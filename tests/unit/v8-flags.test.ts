import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";

const FLAGS = readFileSync("server.ts", "utf8").match(/(?<=setFlagsFromString\(")[^"]+/g) ?? [];
const OLD = `const old = () => v8.getHeapSpaceStatistics().find((each) => each.space_name === "old_space").space_used_size;`;

/** With `--predictable`, V8 collects at the same points on a busy machine as on an idle one. */
const underTheOriginsFlags = (script) =>
  Number(
    execFileSync(process.execPath, ["--expose-gc", "--predictable", ...FLAGS, "--print", OLD + script], {
      encoding: "utf8",
    }),
  );

test("short requests stay out of the old heap after others have waited", () => {
  const grown = underTheOriginsFlags(`
    const request = (n) => ({ n, headers: [n] });
    const waiting = [];
    for (let n = 0; n < 2e6; n++) waiting.push(request(n));
    gc({ type: "minor" });
    gc({ type: "minor" });
    const before = old();
    for (let n = 0; n < 1e5; n++) globalThis.latest = request(n);
    old() - before;`);
  expect(grown).toBeLessThan(1_000_000);
});

test("the heap is collected well before it is four times its live size", () => {
  const growth = underTheOriginsFlags(`
    const pages = Array.from({ length: 20_000 }, () => new Array(1000).fill(0.5));
    gc();
    const live = old();
    let peak = live;
    for (let n = 0; n < 100_000; n++) {
      pages[n % pages.length] = new Array(1000).fill(0.5);
      if (n % 500 === 0) peak = Math.max(peak, old());
    }
    peak / live;`);
  expect(growth).toBeLessThan(3);
});
