import { join } from "node:path";
import { varnishCommand } from "@/edge/varnish/command";
import { ROOT } from "@/lib/platform/paths";
import { localUrl, readSettings } from "@/lib/platform/settings";
import { type Part, type PartSpec, type Supervision, startPart } from "@/lib/system/part";
import { programPath } from "@/lib/system/programs";

type Env = Record<string, string | undefined>;

export async function answers(url: string): Promise<void> {
  const response = await fetch(url, { signal: AbortSignal.timeout(5000) });
  const text = await response.text();
  if (!response.ok) throw new Error(text);
}

const bundled = (file: string, env: Env): Pick<PartSpec, "command" | "args" | "options"> => ({
  command: process.execPath,
  args: [join(ROOT, "dist", file)],
  options: { cwd: ROOT, env: { ...process.env, NEXT_TELEMETRY_DISABLED: "1", ...env } },
});

/** One origin at `url`, with `env` on top of our own environment. */
export function startOrigin(name: string, url: string, env: Env, supervision?: Supervision): Promise<Part> {
  const { hostname, port } = new URL(url);
  const program = bundled("server.js", { ...env, HOST: hostname, PORT: port });
  return startPart({ ...supervision, ...program, name, probe: () => answers(`${url}/readyz`) });
}

/** The edge that `env` describes, on top of our own environment. It resolves once an origin answers through it. */
export async function startEdge(env: Env, supervision?: Supervision, varnishLog?: string): Promise<Part> {
  const settings = readSettings({ ...process.env, ...env });
  const edge = {
    ...supervision,
    name: "edge",
    probe: () => answers(`${localUrl(settings)}/healthz`),
  };
  if (settings.EDGE === "embedded") return startPart({ ...edge, ...bundled("edge.js", env) });

  const { command, args, env: extra, cleanUp } = await varnishCommand(programPath("varnish"), settings);
  const options = { cwd: "/", env: { ...process.env, ...extra } };
  return startPart({ ...edge, command, args, options, cleanUp, logFile: varnishLog });
}
