import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { readSecrets } from "@/lib/system/secrets";

/** Generates Compose's secrets once. The shop's containers get a `.env`, and each store gets a password file. */
export async function run(dir: string, hosts: { postgres: string; redis: string }): Promise<void> {
  if (existsSync(join(dir, ".env")) && !existsSync(join(dir, "secrets.json"))) {
    throw new Error(`${dir} has a .env of its own: name another folder`);
  }
  mkdirSync(dir, { recursive: true, mode: 0o700 });
  const { POSTGRES_PASSWORD, REDIS_PASSWORD, ...ours } = readSecrets(dir);
  const settings = Object.entries({
    ...ours,
    DATABASE_URL: `postgres://shop:${POSTGRES_PASSWORD}@${hosts.postgres}/shop`,
    REDIS_URL: `redis://:${REDIS_PASSWORD}@${hosts.redis}`,
  });
  const files = {
    ".env": settings.map(([name, value]) => `${name}=${value}\n`).join(""),
    "postgres-password": POSTGRES_PASSWORD,
    "redis-password": REDIS_PASSWORD,
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(dir, name), text, { mode: 0o600 });
  const generated = (process.env.ADMIN_PASSWORD || ours.ADMIN_PASSWORD) === ours.ADMIN_PASSWORD;
  console.log(`Admin password: ${generated ? ours.ADMIN_PASSWORD : "as set in ADMIN_PASSWORD"}`);
}
