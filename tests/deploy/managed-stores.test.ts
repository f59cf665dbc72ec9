import { randomUUID } from "node:crypto";
import { chmodSync, copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { allowForPooler } from "@/db/pooler";
import { handOver } from "@/lib/system/cluster";
import { startPart } from "@/lib/system/part";
import { freePort } from "@/lib/system/ports";
import { startPostgres } from "@/lib/system/postgres";
import { programPath } from "@/lib/system/programs";
import { startRedis } from "@/lib/system/redis";
import { runProgram } from "@/lib/system/run";
import { eventually } from "../support/eventually";
import { type OwnStack, removeDir, runCli, startStack, tempDir } from "../support/launch";
import { Visitor } from "../support/visitor";
import { priceOf, query } from "./support";

const dir = tempDir();
chmodSync(dir, 0o755);
afterAll(() => removeDir(dir));

/** Browses, follows plain SQL through both caches, buys with several shoppers at once, and runs a price job. */
async function expectWorkingShop({ edgeUrl, databaseUrl, adminToken, output }: OwnStack): Promise<void> {
  const page = async () => (await fetch(`${edgeUrl}/products/42`)).text();
  await page();
  await eventually(async () => {
    expect((await fetch(`${edgeUrl}/api/prices/42`)).headers.get("cache-status")).toContain("redis; hit");
  });
  await query(databaseUrl, "DELETE FROM sale_prices");
  await query(databaseUrl, "UPDATE products SET price = 100000, stock = 50, name = 'Lụa Hà Đông' WHERE id = 42");
  await eventually(async () => expect(await priceOf(edgeUrl, 42)).toBe(100000));
  await eventually(async () => expect(await page()).toContain("Lụa Hà Đông"));

  const order = { name: "Test Shopper", phone: "0912345678", address: "1 Test Street, Hà Nội", expectedTotal: 100000 };
  const statuses = Array.from({ length: 12 }, async (_, n) => {
    const shopper = new Visitor(edgeUrl);
    const search = await shopper.fetch(`/search?q=CP-0000${n}`);
    await shopper.postJson("/api/cart", { productId: 42, quantity: 1 });
    return [
      search.status,
      (await shopper.postJson("/api/checkout", order, { "idempotency-key": randomUUID() })).status,
    ];
  });
  expect(await Promise.all(statuses)).toEqual(Array(12).fill([200, 201]));

  const job = { select: { ids: [42] }, change: { percent: -10 } };
  await new Visitor(edgeUrl).postJson("/api/admin/price-jobs", job, { authorization: `Bearer ${adminToken}` });
  await eventually(async () => expect(await priceOf(edgeUrl, 42)).toBe(90000));
  expect(output()).not.toMatch(/"level":"error"|prepared statement/);
}

test("both stores over TLS, with their certificate checked", async () => {
  const home = join(dir, "tls");
  const [cert, key, postgresKeys] = [join(dir, "cert.pem"), join(dir, "key.pem"), join(dir, "postgres-keys")];
  await runProgram(programPath("openssl"), [
    ..."req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=localhost -addext subjectAltName=IP:127.0.0.1".split(" "),
    ...["-keyout", key, "-out", cert],
  ]);
  mkdirSync(postgresKeys);
  copyFileSync(key, join(postgresKeys, "key"));
  chmodSync(join(postgresKeys, "key"), 0o600);
  writeFileSync(
    join(postgresKeys, "hba"),
    "hostssl all all 127.0.0.1/32 scram-sha-256\nhost postgres all 127.0.0.1/32 scram-sha-256\n",
  );
  await handOver(postgresKeys);
  const settings = {
    ssl: "on",
    ssl_cert_file: cert,
    ssl_key_file: join(postgresKeys, "key"),
    hba_file: join(postgresKeys, "hba"),
  };
  const postgres = await startPostgres({ dir: home, settings });
  onTestFinished(postgres.stop);
  const port = String(await freePort());
  const args = ["--tls-port", port, "--tls-cert-file", cert, "--tls-key-file", key, "--tls-auth-clients", "no"];
  const redis = await startRedis({ dir: home, args });
  onTestFinished(redis.stop);

  const untrusted = await runCli(["setup"], { DATABASE_URL: `${postgres.url}?sslmode=verify-full` });
  expect(untrusted).toEqual({ code: 1, output: expect.stringMatching(/cannot reach PostgreSQL.*certificate/) });

  const stack = await startStack({
    CATALOG_SIZE: "50",
    DATABASE_URL: `${postgres.url}?sslmode=verify-full&sslrootcert=${cert}`,
    REDIS_URL: redis.url.replace("redis:", "rediss:").replace(/\d+$/, port),
    NODE_EXTRA_CA_CERTS: cert,
  });
  onTestFinished(stack.stop);
  await expectWorkingShop(stack);
});

test("PgBouncer in transaction mode, with no setting", async () => {
  const home = join(dir, "pooled");
  const postgres = await startPostgres({ dir: home });
  onTestFinished(postgres.stop);
  const { port: serverPort, username, password } = new URL(postgres.url);
  const port = String(await freePort());
  const folder = join(dir, "pgbouncer");
  mkdirSync(folder);
  writeFileSync(join(folder, "users"), `"${username}" "${password}"\n`);
  const config = `[databases]
shop = host=127.0.0.1 port=${serverPort}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = ${port}
unix_socket_dir =
auth_type = scram-sha-256
auth_file = users
pool_mode = transaction
default_pool_size = 4
; Each transaction gets another session, and that session is wiped: whatever relies on one fails.
server_round_robin = 1
server_reset_query_always = 1
`;
  writeFileSync(join(folder, "pgbouncer.ini"), config);
  const DATABASE_URL = postgres.url.replace(`:${serverPort}/`, `:${port}/`);
  const pooler = await startPart({
    name: "pgbouncer",
    command: programPath("pgbouncer"),
    args: ["pgbouncer.ini"],
    options: { cwd: folder, ...(await handOver(folder)).user },
    logFile: join(home, "pgbouncer.log"),
    stopSignal: "SIGQUIT",
    probe: () => query(DATABASE_URL, "SELECT 1"),
  });
  onTestFinished(pooler.stop);
  expect(await allowForPooler(postgres.url)).toBe(postgres.url);
  expect(await allowForPooler(DATABASE_URL)).toBe(`${DATABASE_URL}?prepare=false&max_pipeline=1`);

  const stack = await startStack({ CATALOG_SIZE: "50", ORIGINS: "2", DATABASE_URL });
  onTestFinished(stack.stop);
  await expectWorkingShop(stack);
});
