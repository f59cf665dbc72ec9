import { execFile } from "node:child_process";
import { existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { afterAll, expect, test, vi } from "vitest";
import { labProgram } from "@/cli/lab-arguments";
import { connect } from "@/db/client";
import { ROOT } from "@/lib/platform/paths";
import { cleanEnv, removeDir, startStack, tempDir } from "../support/launch";

const pages = [
  "README.md",
  ...readdirSync(join(ROOT, "docs"), { recursive: true })
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];
const read = (page) => readFileSync(join(ROOT, page), "utf8");
const examples = (language, wanted) =>
  pages
    .map((page) => [
      page,
      [...read(page).matchAll(/^```(\w+)\n(.*?)^```$/gms)].filter(
        ([, name, code]) => name === language && wanted.test(code),
      ),
    ])
    .filter(([, blocks]) => blocks.length > 0)
    .map(([page, blocks]) => [page, blocks.map(([, , code]) => code).join("\n")]);

// The examples change prices and names, so they get a shop of their own.
const shop = await startStack();
const sql = connect(shop.databaseUrl);
const cwd = tempDir();
symlinkSync(shop.dataDir, join(cwd, ".data"));
afterAll(() =>
  sql
    .end()
    .then(shop.stop)
    .then(() => removeDir(cwd)),
);

test.each(examples("sh", /\bcurl /))("the curl examples of %s succeed", async (_, code) => {
  expect(code.match(/https?:\/\/(?!127\.0\.0\.1:3000)\S+/g)).toBeNull();
  const script = `set -e; curl() { command curl --fail-with-body "$@" || kill $$; }\n${code.replaceAll("http://127.0.0.1:3000", shop.edgeUrl)}`;
  const env = cleanEnv({ ADMIN_TOKEN: shop.adminToken });
  const { stdout } = await promisify(execFile)("bash", ["-c", script], { cwd, env });
  // An example that ends in a comment such as "# no-store" says what it prints.
  for (const [, promised] of code.matchAll(/^curl .* # (.*(?:max-age|no-store).*)$/gm))
    expect(stdout).toContain(promised);
  expect(stdout).not.toBe("");
});

test.each(examples("sql", /./))("the SQL examples of %s each find rows", async (_, code) => {
  for (const statement of code
    .replace(/--.*/g, "")
    .split(";")
    .filter((text) => text.trim())) {
    expect((await sql.unsafe(statement)).count, statement).toBeGreaterThan(0);
  }
});

test.each(pages)("the links and source paths in %s lead somewhere", (page) => {
  const links = [...read(page).matchAll(/\]\((?!https?:)([^)#]+)[^)]*\)/g)].map(([, path]) =>
    join(dirname(page), path),
  );
  const sources = [
    ...read(page).matchAll(/`((?:cli|components|db|deploy|edge|examples|lib|packages|tests|tools|app)\/[\w./-]*)`/g),
  ].map(([, path]) => path);
  expect([...links, ...sources].filter((path) => !existsSync(join(ROOT, path)))).toEqual([]);
});

test.each(examples("sh", /cho-pho lab /))("the lab takes the commands of %s", async (_, code) => {
  for (const [, line] of code.matchAll(/cho-pho lab ([^#\n]+)/g)) {
    if (line.includes("--help") || !line.trim()) continue;
    const run = vi.fn();
    await labProgram(run).parseAsync(line.trim().split(/ +/), { from: "user" });
    expect(run).toHaveBeenCalledOnce();
  }
});
