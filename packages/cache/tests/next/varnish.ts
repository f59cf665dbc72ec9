import { chmodSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";
import { eventually, removeDir } from "../servers.ts";
import { launch } from "./apps.ts";

const DOCUMENTED = /```vcl\n(.*?)```/s.exec(readFileSync(join(import.meta.dirname, "../../docs/nextjs.md"), "utf8"))[1];

const vcl = (port) => `vcl 4.1;
backend app { .host = "127.0.0.1"; .port = "${port}"; }
${DOCUMENTED}
sub vcl_deliver { set resp.http.Edge-Hits = obj.hits; }
`;

/** Varnish as the manual sets it up, before one instance. */
export async function useVarnish(port, origin) {
  const dir = mkdtempSync(join(tmpdir(), "cho-pho-varnish-"));
  const file = join(dir, "app.vcl");
  writeFileSync(file, vcl(new URL(origin.url).port));
  // Started as root, Varnish becomes a user of its own.
  chmodSync(dir, 0o755);
  chmodSync(file, 0o644);
  const args = ["-F", "-T", "none", "-f", file, "-n", join(dir, "work"), "-a", `127.0.0.1:${port}`];
  const shell = ["-c", 'umask 022 && PATH="$PATH:/usr/sbin" exec varnishd "$@"', "sh", ...args];
  const varnish = await launch("/bin/sh", shell, dir, { PURGE_TOKEN: "purger" }, port);
  afterAll(() => varnish.stop("SIGTERM").then(() => removeDir(dir)));
  await eventually(() => varnish.get("/edit"), 60_000);
  return varnish;
}
