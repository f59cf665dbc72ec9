import type { Audit, Progress } from "@/learn/audit/audit";
import { formatFinding, line, section } from "./print";

const EXAMPLES = 3;

/** Progress goes to stderr. A terminal gets one line that is redrawn, and a log gets a new one every two seconds. */
export function showProgress(): { update(progress: Progress): void; end(): void } {
  const { stderr } = process;
  const clear = stderr.isTTY ? "\r\x1b[K" : "";
  let shownAt = Number.NEGATIVE_INFINITY;
  return {
    update({ stage, done, total, requests }) {
      if (!stderr.isTTY && performance.now() - shownAt < 2000) return;
      shownAt = performance.now();
      stderr.write(`${clear}${stage}: ${done} of ${total} URLs, ${requests} requests${stderr.isTTY ? "" : "\n"}`);
    },
    end: () => void stderr.write(clear),
  };
}

const count = (amount: number, noun: string): string => `${amount} ${noun}${amount === 1 ? "" : "s"}`;

export function formatAudit({ url, urls, requests, skipped, groups, findings }: Audit): string {
  const rows = groups.map(({ pattern, status, policy, cacheControl, urls }): [string, string] => [
    pattern,
    `${String(urls.length).padStart(4)} × ${status}  ${policy.padEnd(9)}  ${cacheControl ?? "(no Cache-Control)"}`,
  ]);
  // A fault of a route is said once, however many of its URLs have it.
  const alike = new Map<string, typeof findings>();
  for (const found of findings) {
    const key = formatFinding(found);
    alike.set(key, [...(alike.get(key) ?? []), found]);
  }
  const faults = [...alike].flatMap(([text, all]) => [
    "",
    text,
    ...all.slice(0, EXAMPLES).map((found) => line(`  ${found.url}`)),
    ...(all.length > EXAMPLES ? [`  and ${all.length - EXAMPLES} more`] : []),
  ]);
  const dangers = findings.filter(({ level }) => level === "danger").length;
  return [
    line(`${count(urls, "URL")} in ${count(requests, "request")}: ${url}`, "bold"),
    `  Left out: ${skipped.robots} by robots.txt, ${skipped.otherOrigins} on other origins, ${skipped.overLimit} over --max-urls.`,
    ...section("Patterns and their policies", rows),
    ...faults,
    "",
    findings.length > 0
      ? `${count(dangers, "danger")} and ${count(findings.length - dangers, "warning")}.`
      : "No dangers and no warnings.",
  ].join("\n");
}
