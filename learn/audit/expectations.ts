import { readFile } from "node:fs/promises";
import { z } from "zod";
import { duration } from "@/learn/inspect/explain";
import { type Finding, finding, hasTags } from "@/learn/inspect/findings";
import { causeOf } from "@/learn/inspect/probe";
import type { Report } from "@/learn/inspect/report";
import { POLICIES, type Policy, policyOf, sharedSeconds } from "./groups";

const RULE = z.strictObject({
  policy: z.enum(POLICIES),
  minSeconds: z.number().nonnegative().optional(),
  maxSeconds: z.number().nonnegative().optional(),
  tags: z.boolean().optional(),
});

const FILE = z.record(
  z.string().regex(/^\/[^?#]*$/),
  z.preprocess((value) => (typeof value === "string" ? { policy: value } : value), RULE),
  { error: ({ code }) => (code === "invalid_key" ? "A pattern starts with / and has no query" : undefined) },
);

export type Expectation = z.infer<typeof RULE> & { pattern: string };

/** A stricter policy of the same kind also meets an expectation. */
const ALSO: Partial<Record<Policy, Policy>> = { private: "no-store", shared: "immutable" };
const VARIABLE = /(?<=\/):\w+|\*/g;

export async function readExpectations(file: string): Promise<Expectation[]> {
  try {
    const rules = FILE.parse(JSON.parse(await readFile(file, "utf8")));
    return Object.entries(rules).map(([pattern, rule]) => ({ pattern, ...rule }));
  } catch (error) {
    const issue = error instanceof z.ZodError && error.issues[0];
    throw new Error(`${file}: ${issue ? [...issue.path, issue.message].join(": ") : causeOf(error)}`);
  }
}

/** The patterns that are whole paths. They are audited even if nothing links to them. */
export function namedPaths(expectations: Expectation[]): string[] {
  return expectations.map(({ pattern }) => pattern).filter((pattern) => !pattern.match(VARIABLE));
}

function matcherOf(pattern: string): RegExp {
  const escaped = new URL(`http://site${pattern}`).pathname.replace(/[.+^${}()|[\]\\]/g, "\\$&");
  return new RegExp(`^${escaped.replace(VARIABLE, (part) => (part === "*" ? ".*" : "[^/]+"))}$`);
}

function breachOf(report: Report, { policy, minSeconds = 0, maxSeconds, tags }: Expectation): string | null {
  const actual = policyOf(report);
  if (actual !== policy && actual !== ALSO[policy]) return `to be ${policy}, but it is ${actual}`;
  const fresh = sharedSeconds(report, (rule) => rule.fresh ?? 0);
  const stated = Number.isFinite(fresh);
  const has = stated ? `it is for ${duration(fresh)}` : "it has no lifetime";
  if (minSeconds > (stated ? fresh : 0)) return `to be fresh for at least ${duration(minSeconds)}, but ${has}`;
  if (maxSeconds !== undefined && fresh > maxSeconds)
    return `to be fresh for at most ${duration(maxSeconds)}, but ${has}`;
  return tags && !hasTags(report.headers) ? "to carry tags, but it has none" : null;
}

/** The first pattern that matches a URL decides. A pattern that checked nothing fails, or CI would pass in silence. */
export function unmet(expectations: Expectation[], reports: Report[], origin: string): (Finding & { url: string })[] {
  const rules = expectations.map((expectation) => ({ ...expectation, matcher: matcherOf(expectation.pattern) }));
  const unchecked = new Set(rules);
  const breaches = reports.flatMap((report) => {
    const rule = rules.find(({ matcher }) => matcher.test(new URL(report.url).pathname));
    if (!rule) return [];
    // A redirect or an error need not be shared as its route's pages are, but it must be as private.
    const mustBePrivate = rule.policy === "private" || rule.policy === "no-store";
    if (report.status >= 300 && !mustBePrivate) return [];
    unchecked.delete(rule);
    const breach = breachOf(report, rule);
    if (!breach) return [];
    return {
      url: report.url,
      ...finding("danger", "unexpected-policy", `The file expects ${rule.pattern} ${breach}.`),
    };
  });
  const idle = [...unchecked].map(({ pattern }) => ({
    url: origin + pattern,
    ...finding("danger", "policy-unchecked", "The audit found no page to check this pattern of the file on."),
  }));
  return [...breaches, ...idle];
}
