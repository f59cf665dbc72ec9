import { existsSync, readFileSync } from "node:fs";
import { parseEnv } from "node:util";
import { program } from "./commands";

/**
 * Fills in the settings that the environment lacks. Node's own loader would take a byte-order mark for part of the
 * first name.
 */
function loadEnvFile(file: string): void {
  const settings = parseEnv(new TextDecoder().decode(readFileSync(file)));
  for (const [key, value] of Object.entries(settings)) process.env[key] ||= value;
}

try {
  if (existsSync(".env")) loadEnvFile(".env");
  await program.parseAsync(process.argv.length > 2 ? process.argv : [...process.argv, "--help"]);
} catch (error) {
  console.error(`cho-pho: ${(error as Error).message || error}`);
  process.exit(1);
}
