import { chmod, mkdtemp, rm, writeFile } from "node:fs/promises";
import { isIPv6 } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Settings } from "@/lib/platform/settings";
import { ANSWER_TIMEOUT, IDLE_TIMEOUT, UNBOUNDED_SHARE } from "../rules";
import { generateVcl } from "./generate";

type VarnishSettings = Pick<Settings, "HOST" | "PORT" | "ORIGIN_URLS" | "PURGE_TOKEN" | "PAGE_SWR" | "EDGE_MEMORY_MB">;

interface VarnishCommand {
  /** The process becomes `varnishd`, in the foreground. */
  command: string;
  args: string[];
  /** To add to its environment. */
  env: Record<string, string>;
  /** Removes its working folder, once it has exited. */
  cleanUp(): Promise<void>;
}

const PARAMETERS = {
  connect_timeout: 2,
  first_byte_timeout: ANSWER_TIMEOUT,
  between_bytes_timeout: ANSWER_TIMEOUT,
  timeout_idle: IDLE_TIMEOUT,
  // Shorter than an origin's keep-alive, so that a post never meets a connection that the origin is closing.
  backend_idle_timeout: 30,
  // As much as Node.js takes, and room to rewrite a URL of that length.
  http_req_size: "16k",
  http_req_hdr_len: "16k",
  http_resp_hdr_len: "16k",
  workspace_client: "256k",
  // A sitemap needs the room of many pages.
  nuke_limit: 1000,
  vsl_space: "8m",
};

/** Writes `vcl` into `folder`, and says how to run Varnish on it there. The caller adds the address. */
export async function varnishIn(
  folder: string,
  varnishd: string,
  vcl: string,
): Promise<Pick<VarnishCommand, "command" | "args">> {
  const file = join(folder, "edge.vcl");
  await writeFile(file, vcl);
  // Started as root, Varnish becomes users of its own, who must be able to read its files and each other's.
  await Promise.all([chmod(folder, 0o755), chmod(file, 0o644)]);
  const options = ["-F", "-T", "none", "-f", file, "-n", join(folder, "work")];
  return { command: "/bin/sh", args: ["-c", 'umask 022 && exec "$0" "$@"', varnishd, ...options] };
}

/** Writes the configuration and says how to run Varnish on it, for the local stack and for Compose alike. */
export async function varnishCommand(varnishd: string, settings: VarnishSettings): Promise<VarnishCommand> {
  const { HOST, PORT, ORIGIN_URLS, PURGE_TOKEN = "", PAGE_SWR, EDGE_MEMORY_MB } = settings;
  if (!ORIGIN_URLS?.length) throw new Error("ORIGIN_URLS must list at least one origin");
  const vcl = await generateVcl(ORIGIN_URLS, PAGE_SWR);

  // Not in DATA_DIR: started as root, Varnish becomes a user of its own, who cannot enter a private home folder.
  const folder = await mkdtemp(join(tmpdir(), "cho-pho-varnish-"));
  const { command, args } = await varnishIn(folder, varnishd, vcl);

  const kilobytes = (share: number): string => `${Math.floor(EDGE_MEMORY_MB * 1024 * share)}k`;
  // One for each origin that fails, and two for the fence.
  const retries = ORIGIN_URLS.length + 2;
  // Every attempt of a fetch takes another 32 kB of the same workspace, and running out is a 503.
  const parameters = { ...PARAMETERS, max_retries: retries, workspace_backend: `${96 + 40 * retries}k` };
  return {
    command,
    args: [
      ...args,
      ...["-a", `${isIPv6(HOST) ? `[${HOST}]` : HOST}:${PORT}`],
      ...["-s", `catalogue=malloc,${kilobytes(1 - UNBOUNDED_SHARE)}`],
      ...["-s", `unbounded=malloc,${kilobytes(UNBOUNDED_SHARE)}`],
      ...Object.entries(parameters).flatMap(([name, value]) => ["-p", `${name}=${value}`]),
    ],
    env: { PURGE_TOKEN },
    cleanUp: () => rm(folder, { recursive: true, force: true }),
  };
}
