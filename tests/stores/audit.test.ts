import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmod, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { audit } from "@/learn/audit/audit";
import { freePort } from "@/lib/system/ports";
import { tether } from "@/lib/system/tether";
import { startMockSite } from "@/packages/cache/tests/support/mock-site";
import { eventually } from "../support/eventually";

/** As most CDNs do, it caches requests that have cookies. A path's words choose what else it does. */
const vcl = (port: string) => `vcl 4.1;
backend site { .host = "127.0.0.1"; .port = "${port}"; }
sub vcl_recv {
  if (req.url ~ "no-query") { set req.url = regsub(req.url, "\\?.*", ""); }
  if (req.url ~ "passed") { return (pass); }
  return (hash);
}
sub vcl_deliver {
  if (req.url ~ "age-only") { unset resp.http.X-Varnish; }
  if (req.url ~ "relabelled") { set resp.http.Cache-Control = "no-cache"; }
}
`;

async function startVarnish(origin: string): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), "cho-pho-audit-"));
  const file = join(folder, "site.vcl");
  await writeFile(file, vcl(new URL(origin).port));
  // Started as root, Varnish becomes a user of its own.
  await Promise.all([chmod(folder, 0o755), chmod(file, 0o644)]);
  const address = `127.0.0.1:${await freePort()}`;
  const args = ["-F", "-T", "none", "-f", file, "-n", join(folder, "work"), "-a", address];
  const shell = ["-c", 'umask 022 && PATH="$PATH:/usr/sbin" exec varnishd "$@"', "sh", ...args];
  const child = spawn("/bin/sh", shell, { stdio: "ignore" });
  const closed = once(child, "close");
  tether(child, "SIGTERM");
  onTestFinished(async () => {
    child.kill();
    await closed;
    await rm(folder, { recursive: true, force: true });
  });
  await eventually(() => fetch(`http://${address}/robots.txt`));
  return `http://${address}`;
}

test("behind Varnish, the probe finds the leak where that is safe, and visitors never get the personal page", async () => {
  const paths = [
    "/keyed",
    "/keyed-age-only",
    "/no-query",
    "/no-query-age-only",
    "/no-query-gated",
    "/passed",
    "/relabelled",
  ];
  const site = await startMockSite(({ url = "", headers: { cookie } }, response) => {
    if (/\.(txt|xml)$/.test(url) || (url.includes("gated") && !cookie))
      return void response.writeHead(403, { "cache-control": "no-store" }).end();
    response.writeHead(200, { "content-type": "text/html", "cache-control": "public, s-maxage=600" });
    response.end(`Hello ${cookie ?? "stranger"} ${paths.map((path) => `<a href="${path}"></a>`)}`);
  });
  const edge = await startVarnish(site.url);

  const { findings } = await audit(`${edge}/keyed`, { rate: 200, personal: { cookie: "Lan" } });
  const codesAt = (path: string) => findings.filter(({ url }) => url === edge + path).map(({ code }) => code);
  expect(Object.fromEntries(paths.map((path) => [path, codesAt(path)]))).toEqual({
    "/keyed": ["personal-shared", "campaign-splits-cache"],
    "/keyed-age-only": ["personal-shared", "campaign-splits-cache"],
    "/no-query": ["header-not-sent"],
    "/no-query-age-only": ["header-not-sent"],
    "/no-query-gated": ["header-not-sent"],
    "/relabelled": ["personal-shared"],
    "/passed": ["never-hits", "header-not-sent"],
  });
  for (const path of paths) expect(await (await fetch(edge + path)).text(), path).not.toContain("Lan");
});
