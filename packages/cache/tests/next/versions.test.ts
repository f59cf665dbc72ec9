import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { writeBuildNote } from "../../src/next/build-note.ts";
import { withHandlers } from "../../src/next/internals/config.ts";
import { checkNext, installedNext, RELIANCES } from "../../src/next/internals/version.ts";
import { removeDir, tempDir } from "../servers.ts";

const next = installedNext();

/** The files that the library relies on, as a later release might have them. */
function laterRelease(change) {
  const folder = tempDir();
  onTestFinished(() => removeDir(folder));
  for (const { file } of RELIANCES) cpSync(join(next.folder, "dist", file), join(folder, "dist", file));
  change((file) => join(folder, "dist", file));
  return { name: "16.9.0", number: 1609, folder };
}

test("a later minor version that works in the same way is accepted", () => {
  expect(() => checkNext(laterRelease(() => {}))).not.toThrow();
});

test.each([
  ["15.4.7", 1504],
  ["17.0.0", 1700],
])("Next.js %s is refused by name", (name, number) => {
  expect(() => checkNext({ ...next, name, number })).toThrow(`this is Next.js ${name}`);
});

test.each([...new Set(RELIANCES.map(({ file }) => file))])("a version without %s is refused by name", (file) => {
  expect(() => checkNext(laterRelease((path) => rmSync(path(file))))).toThrow("cannot work with Next.js 16.9.0");
});

test.each([
  ["tags: collected.entry.tags,", "tags: [...collected.entry.tags],"],
  ["let coarseEntry = fullEntry;", "let coarseEntry = { ...fullEntry, tags: [...fullEntry.tags] };"],
  ["entry.pendingCompletion;", "entry.pendingMetadata;"],
])("a version in which those who join a call would miss its stamp is refused: %s", (before, after) => {
  const release = laterRelease((path) => {
    const file = path("server/use-cache/use-cache-wrapper.js");
    writeFileSync(file, readFileSync(file, "utf8").replaceAll(before, after));
  });
  expect(() => checkNext(release)).toThrow(/Next\.js 16\.9\.0, which has changed the way in which requests share/);
});

test.each(["useCache", "dynamicIO"])("%s on Next.js 15 is refused, as it would follow nothing", (flag) => {
  const old = { ...next, name: "15.5.0", number: 1505 };
  expect(() => withHandlers({ experimental: { [flag]: true } }, old)).toThrow("this is Next.js 15.5.0");
});

test("a route such as app/sw.js/route.ts, whose folder is named like a script, does not stop the build", () => {
  const folder = tempDir();
  onTestFinished(() => removeDir(folder));
  for (const route of ["app/sw.js", ".next/static/chunks/app/sw.js"])
    mkdirSync(join(folder, route), { recursive: true });
  expect(withHandlers({}, { ...next, number: 1603 }, folder)).toHaveProperty("cacheHandlers");
  expect(() => writeBuildNote(join(folder, ".next"), {})).not.toThrow();
});
