import { spawn } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { ROOT } from "@/lib/platform/paths";
import { postgresPrograms } from "@/lib/system/cluster";
import { freePort } from "@/lib/system/ports";
import { startPostgres } from "@/lib/system/postgres";
import { startRedis } from "@/lib/system/redis";
import { eventually } from "../support/eventually";
import { removeDir, runCli, tempDir } from "../support/launch";
import { buildImage } from "./releases";
import { query, startServer } from "./support";

const { services } = parse(readFileSync(join(ROOT, "docker-compose.yml"), "utf8"), { merge: true });

test("the Dockerfile's and the containers' commands make a shop, with loopback ports in place of the network", {
  timeout: 900_000,
}, async () => {
  const cwd = tempDir();
  onTestFinished(() => removeDir(cwd));
  const image = { ...(await buildImage(cwd)), cwd };
  const [postgresPort, redisPort, edgePort, ...originPorts] = await Promise.all([1, 2, 3, 4, 5].map(freePort));
  const addresses: Record<string, string> = {
    "postgres:5432": `127.0.0.1:${postgresPort}`,
    "redis:6379": `127.0.0.1:${redisPort}`,
  };
  const makeSecrets = () =>
    runCli(
      services.secrets.command.map((word: string) => addresses[word] ?? word),
      {},
      image,
    );
  const first = await makeSecrets();
  expect(first.output).toMatch(/^Admin password: \w{32}\n$/);
  expect(await makeSecrets()).toEqual(first);

  const secret = (name: string) => readFileSync(join(cwd, name), "utf8");
  const postgres = await startPostgres({ dir: cwd, port: postgresPort, password: secret("postgres-password") });
  onTestFinished(postgres.stop);
  onTestFinished((await startRedis({ dir: cwd, port: redisPort, password: secret("redis-password") })).stop);
  const edgeUrl = `http://127.0.0.1:${edgePort}`;
  const env = {
    CATALOG_SIZE: "50",
    PUBLIC_URL: edgeUrl,
    PURGE_URLS: edgeUrl,
    ORIGIN_URLS: originPorts.map((port) => `http://localhost:${port}`).join(),
  };
  for (const _time of [1, 2]) expect(await runCli(services.setup.command, env, image)).toMatchObject({ code: 0 });
  for (const PORT of originPorts.map(String)) {
    onTestFinished((await startServer(services.origin1.command[0], { ...env, PORT }, image)).stop);
  }
  const edge = await startServer(services.edge.command[0], { ...env, EDGE: "varnish", PORT: String(edgePort) }, image);
  onTestFinished(edge.stop);

  const page = () => fetch(`${edgeUrl}/products/42`);
  await eventually(async () => expect((await page()).headers.get("cache-status")).toContain("edge; hit"));
  await query(postgres.url, "UPDATE products SET name = 'Lụa Hà Đông' WHERE id = 42");
  await eventually(async () => expect(await (await page()).text()).toContain("Lụa Hà Đông"));
  expect(await query(postgres.url, "SELECT count(*) FROM products")).toEqual([{ count: 50 }]);

  const backups = join(cwd, "backups");
  mkdirSync(backups);
  for (let day = 10; day < 24; day++) {
    const old = join(backups, `cho-pho-2020-01-${day}T000000Z.dump`);
    writeFileSync(old, "");
    utimesSync(old, 0, 0);
  }
  const script = services.backup.command.at(-1).replaceAll("$$", "$").replace("/secrets", cwd);
  const PATH = `${postgresPrograms(join(cwd, "postgres"))}:${process.env.PATH}`;
  const access = { ...services.backup.environment, PGHOST: "127.0.0.1", PGPORT: postgresPort, PATH };
  const backup = spawn("sh", ["-c", script], { cwd: backups, env: access, detached: true, stdio: "ignore" });
  onTestFinished(() => void process.kill(-backup.pid));
  await eventually(() => expect(readdirSync(backups).sort()[0]).toContain("2020-01-11"));
  const newest = join(backups, readdirSync(backups).sort().at(-1));
  expect(await runCli(["restore", newest], { DATA_DIR: join(cwd, "restored") })).toMatchObject({ code: 0 });
});
