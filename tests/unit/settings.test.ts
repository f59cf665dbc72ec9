import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "@/lib/platform/paths";
import { readSettings, SETTING_NAMES } from "@/lib/platform/settings";

const read = (file: string) => readFileSync(join(ROOT, file), "utf8");
const examples = Object.fromEntries(
  [...read(".env.example").matchAll(/^# ([A-Z_]+)=(.*)$/gm)].map((line) => line.slice(1)),
);

test(".env.example and the manual name every setting, and no other", () => {
  const documented = read("docs/settings.md")
    .match(/^\| `[A-Z_]+`(, `[A-Z_]+`)*/gm)
    ?.join()
    .match(/[A-Z_]+/g);
  expect(Object.keys(examples).sort()).toEqual(SETTING_NAMES.toSorted());
  expect(documented?.sort()).toEqual(SETTING_NAMES.toSorted());
});

test(".env.example shows valid values, and the true defaults", () => {
  const { PUBLIC_URL: _, ...defaults } = readSettings({});
  expect(readSettings(examples)).toMatchObject(defaults);
});
