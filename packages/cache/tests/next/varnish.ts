import { chmodSync, mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";
import { eventually, removeDir } from "../servers.ts";
import { launch } from "./apps.ts";

const vcl = (port) => `vcl 4.1;
import xkey;
backend app { .host = "127.0.0.1"; .port = "${port}"; }
sub vcl_recv {
  if (req.method == "PURGE") { return (synth(200, "Purged " + xkey.purge(req.http.Surrogate-Key))); }
}
sub vcl_backend_response { set beresp.http.xkey = beresp.http.Surrogate-Key; }
sub vcl_deliver { set resp.http.Edge-Hits = obj.hits; }
`;

/** A plain Varnish, with no fence of its own, before one instance. */
export async function useVarnish(port, origin) {
  const dir = mkdtempSync(join(tmpdir(), "cho-pho-varnish-"));
  const file = join(dir, "app.vcl");
  writeFileSync(file, vcl(new URL(origin.url).port));
  // Started as root, Varnish becomes a user of its own.
  chmodSync(dir, 0o755);
  chmodSync(file, 0o644);
  const args = ["-F", "-T", "none", "-f", file, "-n", join(dir, "work"), "-a", `127.0.0.1:${port}`];
  const shell = ["-c", 'umask 022 && PATH="$PATH:/usr/sbin" exec varnishd "$@"', "sh", ...args];
  const varnish = await launch("/bin/sh", shell, dir, {}, port);
  afterAll(() => varnish.stop("SIGTERM").then(() => removeDir(dir)));
  await eventually(() => varnish.get("/edit"), 60_000);
  return varnish;
}
