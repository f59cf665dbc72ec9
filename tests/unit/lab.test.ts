import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { labProgram } from "@/cli/lab-arguments";
import { sampleProduct } from "@/db/catalog/products";
import { tally } from "@/learn/lab/experiments/midnight/tally";
import { report } from "@/learn/lab/experiments/stampede";
import { commandFor, EXPERIMENT_NAMES, parametersOf } from "@/learn/lab/model/catalogue";
import { medianOf } from "@/learn/lab/report/median";
import { toPicture } from "@/learn/lab/report/picture";
import { toText } from "@/learn/lab/report/terminal";
import { NEW_PRICE, OLD_PRICE } from "@/learn/lab/rig/database";
import { lateness, sleepUntil } from "@/learn/lab/rig/time";
import { ROOT } from "@/lib/platform/paths";

/** What `cho-pho lab` would run. A refusal is thrown. */
function read(args: string[]) {
  let wanted = { name: "", parameters: {}, output: "" };
  const lab = labProgram(async (name, parameters, output) => {
    wanted = { name, parameters, output };
  });
  for (const command of [lab, ...lab.commands]) command.exitOverride().configureOutput({ writeErr() {} });
  lab.parse(args, { from: "user" });
  return wanted;
}

test.each([
  [["herd"], 'there is no experiment "herd". Choose from stampede,'],
  [["constructor"], "there is no experiment"],
  [["stampede", "--speed=60"], "unknown option '--speed=60'"],
  [["stampede", "--readers"], "'--readers <n>' argument missing"],
  [["stampede", "--readers", "101"], /--readers.*must be a whole number from 1 to 100/],
  [["stampede", "--load-ms=1e3"], /--load-ms.*must be a whole number/],
  [["stampede", "tiers"], "too many arguments"],
  [["--readers=3"], "unknown option"],
])("%j is refused", (args, cause) => {
  expect(() => read(args)).toThrow(cause);
});

test("the form of the output may be given before or after the name", () => {
  expect([read(["--json", "tiers"]).output, read(["tiers", "--json-lines"]).output]).toEqual(["json", "json-lines"]);
});

test.each(EXPERIMENT_NAMES)("the command that the admin spawns for %s carries its parameters", (name) => {
  for (const bound of ["min", "usual", "max"] as const) {
    const parameters = Object.fromEntries(parametersOf(name).map(([key, bounds]) => [key, bounds[bound]]));
    expect(read(commandFor(name, parameters).slice(1))).toMatchObject({ name, parameters });
  }
});

test("the paragraph, the terminal and the picture follow the measurements, even surprising ones", () => {
  const loads = { plain: 1, singleFlight: 5, lease: 77 };
  const steady = [{ rate: 80, model: 13.48, ...loads }];
  const findings = report({ loads, slowestMs: loads, steady }, read(["stampede"]).parameters);
  expect(findings.paragraph).toMatch(/1 load under plain.* 5 under single flight.* 77 under a lease/);
  expect(toText(findings)).toMatch(/Lease \(the shop\) +█{40}▏77/);
  expect(toPicture(findings.sections[0])).toContain("Lease (the shop): 77.");
});

test("an old price is stale only if its read began after the commit", () => {
  const prices = [
    [-1, true],
    [5, true],
    [8, true],
    [9, false],
  ];
  const clock = { start: -1, end: 1, loadMs: 100, committedAt: 6, minuteOf: (moment) => moment / 10 };
  const { totals, stale } = tally([{ listings: [], prices }], [], clock);
  expect(totals).toMatchObject({ stalePrices: 1, lastStaleMs: 2 });
  expect(stale).toEqual([
    [0, 0],
    [1, 33],
  ]);
});

test("a step that misses its moment is noted, and the terminal ends with the warning", async () => {
  await sleepUntil(Date.now() - 5000);
  expect(lateness.worstMs).toBeGreaterThanOrEqual(5000);
  expect(toText({ sections: [], paragraph: "All of it.", warning: "It fell behind." })).toMatch(
    /it\.\n\nIt fell behind\.$/,
  );
});

test("the docs get the median of each figure, and the first run's where the shapes differ", () => {
  const runs = [
    { row: ["Lease", 30, "9%"], spans: [1] },
    { row: ["Lease", 2, "100%"], spans: [2, 3] },
    { row: ["Lease", 100, "50%"], spans: [4] },
  ];
  expect(medianOf(runs)).toEqual({ row: ["Lease", 30, "50%"], spans: [1] });
});

test("the lessons, the lab and the sample shop have one lantern, at one pair of prices", () => {
  expect(sampleProduct(1)).toMatchObject({ nameEn: expect.stringContaining("lantern"), price: OLD_PRICE });
  expect(NEW_PRICE).toBe(OLD_PRICE * 0.9);
  const folder = join(ROOT, "docs/learn");
  const course = readdirSync(folder)
    .map((name) => readFileSync(join(folder, name), "utf8"))
    .join();
  expect(new Set(course.match(/\b\d{3},000\b/g))).toEqual(
    new Set([OLD_PRICE, NEW_PRICE].map((price) => price.toLocaleString("en"))),
  );
  expect(new Set(course.match(/(?<=products\/|price-|product-)\d+/g))).toEqual(new Set(["1"]));
});
