import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "@/lib/platform/paths";
import biome from "../../biome.json" with { type: "json" };

const SHIPPED = ["app", "cli", "components", "db", "edge", "learn", "lib"];
const files = SHIPPED.flatMap((top) =>
  readdirSync(join(ROOT, top), { recursive: true, encoding: "utf8" }).map((path) => join(top, path)),
).filter((path) => /\.tsx?$/.test(path));

/** The folder that the linter's rules name, such as `cli` or `lib/catalog`. */
const layerOf = (path: string) => /^(?:(?:lib|learn)\/[^/]+(?=\/)|[^/]+)/.exec(path)?.[0];

test("the linter has a rule for every folder that ships", () => {
  const ruled = biome.overrides.flatMap(({ includes }) => includes.map(layerOf));
  expect(ruled).toEqual(expect.arrayContaining([...new Set(files.map(layerOf))]));
});

test("an import from another layer starts with @/, where the linter sees it", () => {
  const hidden = files.flatMap((file) =>
    [...readFileSync(join(ROOT, file), "utf8").matchAll(/(?:from |import[ (])"(\.[^"]*)"/g)]
      .map(([, path = ""]) => join(dirname(file), path))
      .filter((target) => layerOf(target) !== layerOf(file))
      .map((target) => `${file} imports ${target}`),
  );
  expect(hidden).toEqual([]);
});
