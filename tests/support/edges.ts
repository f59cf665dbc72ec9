import { once } from "node:events";
import { type IncomingHttpHeaders, type OutgoingHttpHeaders, request } from "node:http";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { varnishCommand } from "@/edge/varnish/command";
import { ROOT } from "@/lib/platform/paths";
import { readSettings } from "@/lib/platform/settings";
import { startPart } from "@/lib/system/part";
import { freePort } from "@/lib/system/ports";
import { programPath } from "@/lib/system/programs";
import type { ScriptedOrigin } from "@/packages/cache/tests/support/scripted-origin";
import { cleanEnv, type Env, removeDir, tempDir } from "./launch";

export const EDGES = ["embedded", "varnish"] as const;
export const PURGE_TOKEN = "a-secret-for-tests";

export interface Answer {
  status: number;
  headers: IncomingHttpHeaders;
  body: Buffer;
  text: string;
  /** Cache-Status. */
  cache: string;
}

export interface Asked {
  method?: string;
  headers?: OutgoingHttpHeaders;
  body?: string | Buffer;
}

export interface TestEdge {
  url: string;
  pid: number;
  /** Unlike `fetch`, this sends the path and the headers exactly as given, and decodes nothing. */
  ask(path: string, asked?: Asked): Promise<Answer>;
  purge(tags: string): Promise<Answer>;
  stop(): Promise<void>;
}

/** Runs one of the two edges as a process, in front of scripted origins. */
export async function startEdge(
  kind: (typeof EDGES)[number],
  origins: ScriptedOrigin[],
  settings: Env = {},
): Promise<TestEdge> {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const env = { PORT: String(port), ORIGIN_URLS: origins.map((origin) => origin.url).join(), PURGE_TOKEN, ...settings };
  const varnish = kind === "varnish" ? await varnishCommand(programPath("varnish"), readSettings(env)) : undefined;
  const logs = tempDir();

  async function ask(path: string, { body: sent, ...asked }: Asked = {}): Promise<Answer> {
    const [response] = await once(request(url, { path, ...asked }).end(sent), "response");
    const { statusCode: status, headers } = response;
    const body = await buffer(response);
    return { status, headers, body, text: body.toString(), cache: headers["cache-status"] };
  }

  const part = await startPart({
    name: kind,
    command: varnish?.command ?? process.execPath,
    args: varnish?.args ?? ["--import", "tsx", "edge/main.ts"],
    options: { cwd: ROOT, env: cleanEnv(varnish?.env ?? env) },
    logFile: join(logs, "edge.log"),
    probe: () => ask("/healthz"),
  });
  return {
    url,
    pid: part.pid,
    ask,
    purge: (tags) =>
      ask("/", { method: "PURGE", headers: { authorization: `Bearer ${PURGE_TOKEN}`, "surrogate-key": tags } }),
    async stop() {
      await part.stop();
      await varnish?.cleanUp();
      removeDir(logs);
    },
  };
}
