import { type Finding, finding } from "@/learn/inspect/findings";
import { dangersFirst, examine, followUp, type InspectOptions } from "@/learn/inspect/inspect";
import { personalFindings } from "@/learn/inspect/personal";
import { causeOf } from "@/learn/inspect/probe";
import type { Report } from "@/learn/inspect/report";
import { type Expectation, namedPaths, unmet } from "./expectations";
import { Frontier } from "./frontier";
import { type Group, groupsOf } from "./groups";
import { linksIn, personalLinksIn, readSitemaps } from "./links";
import { redirectOf, Site } from "./site";

export const MAX_URLS = 200;
export const RATE = 10;
/** How many URLs of a group get the checks that take further requests. */
const SAMPLES = 2;
/** A site that leaves this many requests in a row unanswered is taken to be down. */
const MAX_FAILURES = 5;
const ASSET = /^(?:image|font|audio|video)\/|css|javascript/i;

export interface Progress {
  stage: "Crawling" | "Probing";
  done: number;
  total: number;
  requests: number;
}

export interface AuditOptions extends InspectOptions {
  maxUrls?: number;
  /** Requests a second. */
  rate?: number;
  expectations?: Expectation[];
  onProgress?(progress: Progress): void;
}

type Located = Finding & { url: string };

export interface Audit {
  url: string;
  urls: number;
  requests: number;
  skipped: Frontier["skipped"];
  groups: Group[];
  findings: Located[];
}

/** Crawls a site and judges how it is cached. It throws if it cannot audit, so that no such run passes for clean. */
export async function audit(url: string, options: AuditOptions = {}): Promise<Audit> {
  const { rate = RATE, timeoutMs, personal = {}, expectations = [], onProgress } = options;
  const site = new Site(new URL(url).origin, { rate, timeoutMs });
  const { reports, failures, leaks, skipped } = await crawl(site, url, options);
  const groups = groupsOf(reports);
  const samples = new Set(groups.flatMap(({ urls }) => urls.slice(0, SAMPLES)));

  const findings = [...unmet(expectations, reports, site.origin), ...failures];
  for (const [done, report] of reports.entries()) {
    onProgress?.({ stage: "Probing", done, total: reports.length, requests: site.requests });
    const sampled = samples.has(report.url);
    const found = sampled ? (await followUp(report, site.get)).findings : report.findings;
    const leaked = leaks.get(report) ?? (sampled ? await personalFindings(report, personal, site.get) : []);
    findings.push(...[...found, ...leaked].map((each) => ({ url: report.url, ...each })));
    if (site.refusal) throw site.refusal;
  }
  if (!reports.some(({ status }) => status < 300) && !findings.some(({ level }) => level === "danger")) {
    const target = reports[0]?.headers.location;
    throw new Error(`no page was found: ${url} answered ${reports[0]?.status}${target ? `, to ${target}` : ""}`);
  }
  return { url, urls: reports.length, requests: site.requests, skipped, groups, findings: dangersFirst(findings) };
}

async function crawl(site: Site, start: string, options: AuditOptions) {
  const { maxUrls = MAX_URLS, personal = {}, expectations = [], onProgress } = options;
  const reports: Report[] = [];
  const failures: Located[] = [];
  const leaks = new Map<Report, Finding[]>();
  const frontier = new Frontier(site);
  const showProgress = (done: number): void => {
    const total = Math.min(maxUrls, done + 1 + frontier.skipped.overLimit);
    onProgress?.({ stage: "Crawling", done, total, requests: site.requests });
  };

  const sitemaps = await site.readRobots();
  if (!site.allows(start)) throw new Error(`robots.txt forbids ${start} to cho-pho-audit`);
  showProgress(0);
  frontier.add(start, true);
  for (const path of namedPaths(expectations)) frontier.add(new URL(site.origin + path).href, true);
  for await (const listed of readSitemaps(site, sitemaps)) frontier.add(listed);

  for (let done = 0, failedInARow = 0; done < maxUrls; done++) {
    const url = frontier.take();
    if (!url) break;
    showProgress(done);
    try {
      const answer = await site.get(url);
      for (const link of linksIn(url, answer)) frontier.add(link);
      const report = examine(url, answer);
      const isFollowed = site.allows(redirectOf(url, answer) ?? "");
      if (isFollowed) report.findings = report.findings.filter(({ code }) => code !== "redirect");
      reports.push(report);
      failedInARow = 0;
      // One personal page can hide among others of its pattern, so every page is probed. Of assets, only samples are.
      if (ASSET.test(answer.fields["content-type"] ?? "")) continue;
      const leaked = await personalFindings(report, personal, site.get, (own) => {
        for (const link of personalLinksIn(url, own, personal)) frontier.add(link);
      });
      leaks.set(report, leaked);
    } catch (error) {
      if (url === start || site.refusal || ++failedInARow === MAX_FAILURES) throw error;
      failures.push({ url, ...finding("warning", "no-answer", `It could not be audited: ${causeOf(error)}.`) });
    }
  }
  return { reports, failures, leaks, skipped: frontier.skipped };
}
