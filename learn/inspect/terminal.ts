import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Settings } from "@/lib/platform/settings";
import { shellQuote } from "@/lib/platform/shell-quote";

/** Pieces of shell that reach this shop's secrets where they are kept, so that a printed command holds none. */
export interface Terminal {
  /** Expands to the admin API's token, inside double quotes. */
  token: string;
  /** Opens the shop's database. */
  psql: string;
}

const COMPOSE: Terminal = {
  token: "$(docker compose exec -T origin1 sh -c 'printenv ADMIN_TOKEN | grep . || sed -n s/^ADMIN_TOKEN=//p .env')",
  psql: "docker compose exec postgres psql --username=shop",
};

/** Whoever runs `cho-pho serve` has exported its settings. If not, the shell names the one that is missing. */
const EXPORTED: Terminal = {
  token: `\${ADMIN_TOKEN:?export it as the origins have it}`,
  psql: `psql "\${DATABASE_URL:?export it as the origins have it}"`,
};

const isLoopback = (host: string): boolean => /^(localhost|(::ffff:)?127(\.\d+){3}|\[?::1\]?)$/.test(host);

/** Null for a stranger, who could not run the commands, and should not learn the server's folders. */
export async function terminalFor(
  { DATA_DIR, DATABASE_URL = "", PUBLIC_URL }: Settings,
  { isAdmin, clientAddress }: { isAdmin: boolean; clientAddress: string | null },
): Promise<Terminal | null> {
  if (!isAdmin && ![new URL(PUBLIC_URL).hostname, clientAddress ?? ""].every(isLoopback)) return null;
  const file = join(DATA_DIR, "stack.json");
  const stack: { databaseUrl: string; psqlPath?: string } | null = await readFile(file, "utf8").then(
    JSON.parse,
    () => null,
  );
  // docker-compose.yml names the database's host "postgres".
  if (stack?.databaseUrl !== DATABASE_URL) return DATABASE_URL.endsWith("@postgres:5432/shop") ? COMPOSE : EXPORTED;
  const read = (field: string): string => `$(node -p ${shellQuote(`require(${JSON.stringify(file)}).${field}`)})`;
  return { token: read("adminToken"), psql: `${shellQuote(stack.psqlPath ?? "psql")} "${read("databaseUrl")}"` };
}
