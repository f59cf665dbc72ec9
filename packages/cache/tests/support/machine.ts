import { execFileSync } from "node:child_process";
import { randomInt } from "node:crypto";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { existsSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";

export type Env = Record<string, string | undefined>;

export const tempDir = (): string => mkdtempSync(join(tmpdir(), "cho-pho-"));
export const removeDir = (dir: string): void => rmSync(dir, { recursive: true, force: true, maxRetries: 5 });

/** The machine's environment without the developer's settings, so that no test can reach real data. */
export function cleanEnv(env: Env = {}): NodeJS.ProcessEnv {
  const machine =
    /^(PATH|HOME|TMPDIR|LANG|CHROMIUM_PATH|NODE_EXTRA_CA_CERTS|\w+_PROXY|NPM_CONFIG_(REGISTRY|CACHE|USERCONFIG))$/i;
  const kept = Object.entries(process.env).filter(([name]) => machine.test(name));
  return { ...Object.fromEntries(kept), ...env } as NodeJS.ProcessEnv;
}

/**
 * An even loopback port below the ephemeral range, so that no outgoing connection takes it while its server restarts.
 * This process keeps the next UDP port as its claim, which the shop's launcher respects too.
 */
export async function freePort(): Promise<number> {
  const port = 2 * randomInt(6000, 16_000);
  const [claim, server] = [createSocket("udp4").unref(), createServer()];
  try {
    const claimed = once(claim, "listening");
    claim.bind(port + 1, "127.0.0.1");
    await claimed;
    await once(server.listen(port, "127.0.0.1"), "listening");
  } catch (error) {
    claim.close();
    if ((error as NodeJS.ErrnoException).code === "EADDRINUSE") return freePort();
    throw error;
  }
  await once(server.close(), "close");
  return port;
}

/** Makes `folder` with `create` the first time that a run asks for this name, and as a copy of that one afterwards. */
export async function fromTemplate(name: string, folder: string, create: () => Promise<unknown>): Promise<void> {
  const templates = process.env.TEST_TEMPLATES;
  if (!templates) return void (await create());
  // Unlike fs.cp, this keeps the owner, which PostgreSQL checks.
  const copy = (from: string, to: string): void => void execFileSync("cp", ["-pR", from, to]);
  const template = join(templates, name);
  if (existsSync(template)) return copy(template, folder);
  await create();
  const draft = join(mkdtempSync(`${template}-`), name);
  copy(folder, draft);
  try {
    renameSync(draft, template);
  } catch (error) {
    // Another worker may have finished first.
    if (!existsSync(template)) throw error;
  }
}
