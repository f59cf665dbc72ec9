// Follows "In your Next.js app" in the library's README. Its code blocks are the only steps that this test knows.
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import postgres from "postgres";
import { expect, test } from "vitest";
import { appEnv, BLOG, copyCheckout, tempFolder } from "@/bench/example/apps";
import { answers } from "@/cli/stack/servers";
import { startStores } from "@/learn/lab/rig/stores";
import { ROOT } from "@/lib/platform/paths";
import { withCleanUp } from "@/lib/system/clean-up";
import { startPart } from "@/lib/system/part";
import { freePort } from "@/lib/system/ports";
import { runProgram } from "@/lib/system/run";
import { eventually } from "../support/eventually";

const readme = readFileSync(join(ROOT, "packages/cache/README.md"), "utf8");
const guide = readme.split(/^## /m).find((section) => section.startsWith("In your Next.js app\n")) ?? "";

function write(file: string, text: string): void {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
}

/** What the reader has before they begin: an app with a database client, which knows nothing of the library. */
async function makeOwnApp(dir: string, env: NodeJS.ProcessEnv): Promise<void> {
  const tsconfig = JSON.parse(readFileSync(join(BLOG, "tsconfig.json"), "utf8"));
  tsconfig.compilerOptions.paths = { "@/*": ["./*"] };
  write(join(dir, "tsconfig.json"), JSON.stringify(tsconfig));
  // Like create-next-app's, it has no "type".
  const { dependencies, devDependencies } = JSON.parse(readFileSync(join(BLOG, "package.json"), "utf8"));
  delete dependencies["drizzle-orm"];
  write(join(dir, "package.json"), JSON.stringify({ private: true, dependencies, devDependencies }));
  write(
    join(dir, "lib/db.ts"),
    'import postgres from "postgres"; export const sql = postgres(process.env.DATABASE_URL!);',
  );
  for (const file of ["app/layout.tsx", "app/style.css"]) cpSync(join(BLOG, file), join(dir, file));
  await runProgram("npm", ["install"], { cwd: dir, env });
}

test(
  "the guide takes an app to a page that is cached and follows SQL",
  () =>
    withCleanUp(async (defer) => {
      const [parent, stores, port] = [await tempFolder(defer), await startStores(defer), await freePort()];
      const cwd = join(parent, "app");
      const env = appEnv({ PORT: String(port), npm_config_prefer_offline: "true", npm_config_audit: "false" });
      const sql = postgres(stores.env.DATABASE_URL);
      defer(() => sql.end());
      await sql`CREATE TABLE posts AS SELECT 1 AS id, 'The first title' AS title`;
      await makeOwnApp(cwd, env);
      await copyCheckout(join(parent, "cho-pho"));

      const url = `http://127.0.0.1:${port}${/<http:\/\/localhost:3000(.+?)>/.exec(guide)?.[1]}`;
      const expectCached = (title: string) =>
        eventually(async () => {
          const response = await fetch(url);
          expect(await response.text()).toContain(`<h2>${title}</h2>`);
          expect(response.headers.get("x-nextjs-cache")).toBe("HIT");
        });

      async function run(line: string): Promise<void> {
        if (!line.endsWith(" start")) return runProgram("/bin/sh", ["-c", line], { cwd, env });
        const server = { name: line, command: "/bin/sh", args: ["-c", line], options: { cwd, env } };
        const { pid } = await startPart({ ...server, logFile: join(parent, "log"), probe: () => answers(url) });
        // npx passes no signal on, so the whole group gets it, as from Ctrl-C.
        defer(() => process.kill(-pid, "SIGKILL"));
        await expectCached("The first title");
      }

      for (const [, language, code] of guide.matchAll(/^```(\w+)\n(.*?)^```/gms)) {
        if (language === "sh") for (const line of code.trim().split("\n")) await run(line);
        else if (language === "sql") await sql.unsafe(code);
        else {
          const withOwnUrls = code.replace(/^(\w+_URL)=.*/gm, (_, name) => `${name}=${stores.env[name]}`);
          write(join(cwd, /^(?:\/\/|#) (\S+)\n/.exec(code)[1]), withOwnUrls);
        }
      }
      await expectCached("Fresh from SQL");
    }),
  900_000,
);
