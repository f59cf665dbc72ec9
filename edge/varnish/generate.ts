import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { CACHE_CONTROL } from "@cho-pho/cache/policy";
import { type EdgeStats, STATS_PATH } from "@/lib/platform/edge-protocol";
import { ROOT } from "@/lib/platform/paths";
import { ROUTES } from "@/lib/routes";
import { COMPRESSED, PERSONAL_HEADERS, PROBE, REFUSED_URL, SLOW_UPLOAD } from "../rules";
import { routeVcl } from "./routes";

/** Varnish's whole configuration. It holds no secret: Varnish reads PURGE_TOKEN from its environment. */
export async function generateVcl(originUrls: readonly string[], staleSeconds: number): Promise<string> {
  const imports = ["directors", "std", "var", "vsthrottle", "xkey"].map((name) => `import ${name};\n`).join("");
  const fixed = await readFile(join(ROOT, "edge/varnish/edge.vcl"), "utf8");
  const parts = [imports, originsVcl(originUrls), routeVcl(), rulesVcl(staleSeconds), countersVcl(), fixed];
  return `vcl 4.1;\n\n${parts.join("\n")}`;
}

function originsVcl(urls: readonly string[]): string {
  const backends = urls.map((url, index) => {
    const { protocol, hostname, port } = new URL(url);
    if (protocol !== "http:") throw new Error("ORIGIN_URLS must be http:// URLs for Varnish, which has no TLS");
    return `backend origin${index} { .host = "${hostname}:${port || 80}"; .probe = health; }`;
  });
  const turns = urls.map(
    (_, index) => `if (bereq.backend == origin${index}) { set bereq.backend = origin${(index + 1) % urls.length}; }`,
  );
  return `probe health {
    .url = "${ROUTES.health.en}";
    .interval = ${PROBE.everyMs}ms;
    .timeout = ${PROBE.timeoutMs}ms;
    .window = 2;
    .threshold = 1;
    .initial = 1;
}
${backends.join("\n")}

sub vcl_init {
    new origins = directors.round_robin();
    ${urls.map((_, index) => `origins.add_backend(origin${index});`).join("\n    ")}
    var.global_set("last purge", "none");
}

# The origin after the one that failed, since round-robin may pick the same one again. One that is known to be down fails at once.
sub try_next_origin {
    # Failures have their own count, because the fence's fetches are retries too.
    var.set_int("failures", var.get_int("failures") + 1);
    if (var.get_int("failures") <= ${urls.length}) {
        ${turns.join(" els")} else { set bereq.backend = origin0; }
        return (retry);
    }
}

# A price moves on quickly while there is another origin to try. The last waits out a slow database.
sub limit_live_wait {
    set bereq.first_byte_timeout = 4s;
    if (bereq.retries < ${urls.length - 1}) {
        set bereq.connect_timeout = ${PROBE.timeoutMs}ms;
        set bereq.first_byte_timeout = ${PROBE.timeoutMs}ms;
    }
}`;
}

function rulesVcl(staleSeconds: number): string {
  return `sub screen {
    if (req.method == "PURGE" || req.url == "${STATS_PATH}") {
        call control;
    }
    if (req.url ~ "(?i)${REFUSED_URL}") {
        return (synth(404, "There is nothing at this address."));
    }
}

sub drop_personal_headers {
    ${PERSONAL_HEADERS.map((name) => `unset req.http.${name};`).join("\n    ")}
}

sub allow_slow_upload {
    if (bereq.url ~ "${SLOW_UPLOAD.url}") {
        set bereq.first_byte_timeout = ${SLOW_UPLOAD.timeout}s;
    }
}

sub limit_grace {
    set req.grace = ${staleSeconds}s;
}

sub compress {
    if (beresp.status == ${COMPRESSED.status} && beresp.http.Content-Type ~ "${COMPRESSED.types}" &&
        std.integer(beresp.http.Content-Length, ${COMPRESSED.minBytes}) >= ${COMPRESSED.minBytes}) {
        set beresp.do_gzip = true;
    }
}

sub mark_private {
    set resp.http.Cache-Control = "${CACHE_CONTROL.private}";
}
`;
}

/**
 * VCL cannot read Varnish's own counters, so each count is kept as the tokens taken from a vsthrottle bucket. The
 * bucket is too large to empty and too slow to refill.
 */
function countersVcl(): string {
  const names: (keyof EdgeStats)[] = ["hits", "misses", "bypasses"];
  const tokens = 999_999_999_999;
  const bucket = (name: string): string => `"${name}", ${tokens}, ${tokens}y`;
  // remaining() returns only the low 32 bits, so a count is right modulo 2^32.
  const count = (name: string): string => `((${tokens} - vsthrottle.remaining(${bucket(name)})) % ${2 ** 32})`;
  const members = names.map((name) => `{""${name}":"} + ${count(name)}`);
  return `${names.map((name) => `sub count_${name} {\n    if (vsthrottle.is_denied(${bucket(name)})) {}\n}\n`).join("\n")}
sub report_counts {
    set req.http.Edge-Json = "{" +
        ${members.join(' + "," +\n        ')} + "}";
    return (synth(200));
}
`;
}
