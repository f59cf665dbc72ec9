import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { readJson, writePrivateJson } from "./json-file";

const SECRET_NAMES = ["ADMIN_PASSWORD", "ADMIN_TOKEN", "PURGE_TOKEN", "POSTGRES_PASSWORD", "REDIS_PASSWORD"] as const;
export type Secrets = Record<(typeof SECRET_NAMES)[number], string>;

export const newSecret = (): string => randomBytes(16).toString("hex");

/** The folder's secrets, each generated the first time that it is asked for. */
export function readSecrets(dir: string): Secrets {
  const file = join(dir, "secrets.json");
  const stored = readJson<Partial<Secrets>>(file) ?? {};
  const secrets = Object.fromEntries(SECRET_NAMES.map((name) => [name, stored[name] ?? newSecret()])) as Secrets;
  if (SECRET_NAMES.some((name) => !stored[name])) writePrivateJson(file, secrets);
  return secrets;
}
