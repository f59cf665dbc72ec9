import { posix } from "node:path";
import { sharingOf, usableFor } from "@/learn/inspect/findings";
import type { Report } from "@/learn/inspect/report";
import { parseCacheControl } from "@/lib/platform/http/cache-control";

export const POLICIES = ["immutable", "shared", "private", "no-store"] as const;
export type Policy = (typeof POLICIES)[number];

export interface Group {
  pattern: string;
  status: number;
  policy: Policy;
  cacheControl: string | null;
  urls: string[];
}

/** This many names side by side are taken for the values of one parameter. */
const SIBLINGS = 3;
const ID = /(?<=\/)(?:\d+|[\da-f-]{16,})(?=\/|$)/gi;

/** Seconds for which some shared cache may serve it unasked. With no lifetime given, a cache may guess any. */
export function sharedSeconds({ status, headers }: Report, of = usableFor): number {
  const rules = sharingOf({ status, fields: headers });
  return Math.max(0, ...rules.map((rule) => (rule.fresh === null ? Number.POSITIVE_INFINITY : of(rule))));
}

export function policyOf(report: Report): Policy {
  if (sharedSeconds(report) === 0) return report.storage.browser.stores ? "private" : "no-store";
  return parseCacheControl(report.headers["cache-control"]).immutable ? "immutable" : "shared";
}

function partsOf(url: string): { path: string; folder: string; extension: string; query: string } {
  const { pathname, searchParams } = new URL(url);
  const path = pathname.replace(ID, ":id");
  const names = [...new Set(searchParams.keys())].sort();
  const folder = posix.dirname(path).replace(/\/?$/, "/");
  return { path, folder, extension: posix.extname(path), query: names.length > 0 ? `?${names.join("&")}` : "" };
}

/** What a URL has in common with its likely siblings, before any of them is known. */
export function shapeOf(url: string): string {
  const { folder, extension, query } = partsOf(url);
  const [, section, ...deeper] = folder.split("/");
  return [section, deeper.length, extension, query].join(" ");
}

/** URLs by their pattern, such as `/products/:id` or `/img/*.webp`, and by how they are cached. */
export function groupsOf(reports: Report[]): Group[] {
  const parts = reports.map((report) => ({ report, ...partsOf(report.url) }));
  const siblings = new Map<string, Set<string>>();
  for (const { path, folder, extension } of parts)
    siblings.set(folder + extension, (siblings.get(folder + extension) ?? new Set<string>()).add(path));

  const groups = new Map<string, Group>();
  for (const { report, path, folder, extension, query } of parts) {
    // Pages at the top, such as /about and /cart, are routes of their own.
    const varies =
      folder !== "/" && !path.endsWith(":id") && Number(siblings.get(folder + extension)?.size) >= SIBLINGS;
    const pattern = (varies ? folder + (extension ? `*${extension}` : ":slug") : path) + query;
    const cacheControl = report.headers["cache-control"] ?? null;
    const traits = { pattern, status: report.status, policy: policyOf(report), cacheControl };
    const group = groups.get(JSON.stringify(traits)) ?? { ...traits, urls: [] };
    group.urls.push(report.url);
    groups.set(JSON.stringify(traits), group);
  }
  return [...groups.values()].sort((a, b) => a.pattern.localeCompare(b.pattern, "en"));
}
