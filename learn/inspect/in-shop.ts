import type { PolicyName } from "@cho-pho/cache/policy";
import { tags } from "@/lib/catalog/tags";
import { Problem } from "@/lib/platform/http/problem";
import { once } from "@/lib/platform/once";
import type { Settings } from "@/lib/platform/settings";
import { addressOf, type Side } from "./addresses";
import type { Fields } from "./directives";
import { isHtml } from "./findings";
import { probe } from "./probe";
import { type Report, reportOn } from "./report";
import { policyOf, type Resources, resourcesIn } from "./resources";
import { parseShopPath, productIdIn } from "./shop-path";

export type Result = Report | { error: string };

/** A path of this shop, as the edge and an origin answer it. */
export interface Survey {
  path: string;
  policy: PolicyName;
  edge: Result;
  origin: Result;
  /** `sample` is the edge's answer for the first path of the kind. */
  resources: (Resources & { sample: Result })[];
  productId: number | null;
  /** The narrowest tag that purges it, if it has any. */
  purgeTag: string | null;
}

/** The inspector is open to everyone, and each use makes requests, so an origin runs only this many at once. */
const AT_ONCE = 8;
const TIMEOUT_MS = 5000;

const turns = once("inspections", () => ({ count: 0 }));

async function limited<T>(work: () => Promise<T>): Promise<T> {
  if (turns.count >= AT_ONCE) throw new Problem(503, "The inspector is busy. Try again in a moment.");
  turns.count++;
  return work().finally(() => turns.count--);
}

/** Asks as a stranger would: nothing of the visitor's own request is passed on. */
async function ask(
  settings: Settings,
  side: Side,
  path: string,
  headers?: Fields,
): Promise<{ result: Result; html?: string }> {
  const { asked, shown } = addressOf(settings, side);
  try {
    const answer = await probe(asked + path, { headers, timeoutMs: TIMEOUT_MS });
    const html = isHtml(answer.fields) ? answer.body.toString() : undefined;
    return { result: reportOn(shown + path, answer, headers), html };
  } catch (error) {
    // The message would name a private address.
    const hint = side === "edge" ? " EDGE_URL says where an origin can reach it." : "";
    return { result: { error: `The ${side} did not answer (${(error as NodeJS.ErrnoException).code}).${hint}` } };
  }
}

/** One request, made conditional by an ETag. */
export async function askShop(settings: Settings, side: Side, typed: string, etag?: string): Promise<Result> {
  const path = parseShopPath(typed, settings.PUBLIC_URL);
  return (await limited(() => ask(settings, side, path, etag ? { "If-None-Match": etag } : undefined))).result;
}

export async function surveyShop(settings: Settings, typed: string): Promise<Survey> {
  const path = parseShopPath(typed, settings.PUBLIC_URL);
  return limited(async () => {
    const edge = await ask(settings, "edge", path);
    const origin = await ask(settings, "origin", path);
    const found = resourcesIn(edge.html ?? origin.html ?? "", settings.PUBLIC_URL);
    const resources = await Promise.all(
      found.map(async (kind) => ({ ...kind, sample: (await ask(settings, "edge", kind.paths[0])).result })),
    );
    const sound = "error" in origin.result || origin.result.status !== 200 ? null : origin.result;
    const productId = sound && productIdIn(path, origin.html ?? "");
    const purgeTag = narrowestTag(sound?.headers["surrogate-key"]?.split(" ") ?? [], productId);
    return { path, policy: policyOf(path), edge: edge.result, origin: origin.result, resources, productId, purgeTag };
  });
}

function narrowestTag(carried: string[], productId: number | null): string | null {
  const own = productId ? tags.product(productId) : null;
  return carried.find((tag) => tag === own) ?? carried.find((tag) => tag !== tags.allPages) ?? carried[0] ?? null;
}
