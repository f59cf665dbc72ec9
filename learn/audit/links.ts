import { constants, gunzipSync } from "node:zlib";
import { DomUtils, Parser, parseDocument } from "htmlparser2";
import { parseSrcset } from "srcset";
import type { Fields } from "@/learn/inspect/directives";
import { isHtml } from "@/learn/inspect/findings";
import type { Sample } from "@/learn/inspect/personal";
import type { Answer } from "@/learn/inspect/probe";
import { redirectOf, resolve, type Site } from "./site";

const MAX_SITEMAPS = 10;
const MAX_SITEMAP_BYTES = 10 * 1024 * 1024;
/** The most that the sitemap protocol allows a file to unpack to. */
const MAX_UNPACKED_BYTES = 50 * 1024 * 1024;

const CSS_URL = /url\(\s*["']?([^\s"'()]{1,2000})|@import\s*["']([^"']{1,2000})/g;

function resolveAll(references: (string | undefined)[], base: string): string[] {
  return references.flatMap((reference) => (reference && resolve(reference, base)) || []);
}

/** Where an answer leads: a redirect's target, a page's links and assets, or a style sheet's fonts and pictures. */
export function linksIn(url: string, answer: Answer): string[] {
  const target = redirectOf(url, answer);
  if (target) return [target];
  if (answer.status !== 200) return [];
  if (isHtml(answer.fields)) return linksInHtml(answer.body.toString(), url);
  if (!answer.fields["content-type"]?.startsWith("text/css")) return [];
  const references = Array.from(answer.body.toString().matchAll(CSS_URL), ([, used, imported]) => used ?? imported);
  return resolveAll(references, url);
}

/** Where a signed-in visitor's answer leads. The report prints URLs, so one that holds a secret is left out. */
export function personalLinksIn(url: string, answer: Sample, personal: Fields): string[] {
  const secrets = Object.values(personal).flatMap((value) => value?.match(/[\w-]{12,}(?![\w-]|=[^=;])/g) ?? []);
  return linksIn(url, answer).filter((link) => ![answer.secret, ...secrets].some((secret) => link.includes(secret)));
}

function linksInHtml(html: string, url: string): string[] {
  const references: (string | undefined)[] = [];
  let base: string | null = null;
  new Parser({
    onopentag(name, { href, src, poster, srcset, imagesrcset, rel = "", property, content }) {
      if (name === "base") base ??= resolve(href ?? "", url);
      // Shops mark links that do something, such as adding to the cart, as nofollow.
      else if (!/nofollow|preconnect|dns-prefetch/i.test(rel)) references.push(href, src, poster);
      if (property === "og:image") references.push(content);
      references.push(parseSrcset(srcset ?? imagesrcset ?? "")[0]?.url);
    },
  }).end(html);
  return resolveAll(references, base ?? url);
}

/** The pages that the sitemaps list, by way of any index. A sitemap that is missing or broken lists nothing. */
export async function* readSitemaps(site: Site, named: string[]): AsyncGenerator<string> {
  const sitemaps = new Set(resolveAll([...named, "/sitemap.xml"], site.origin));
  let left = MAX_SITEMAPS;
  for (const url of sitemaps) {
    if (!site.allows(url)) continue;
    if (left-- === 0) return;
    const text = await fetchSitemap(site, url).catch(() => "");
    const document = parseDocument(text, { xmlMode: true });
    const isIndex = DomUtils.getElementsByTagName("sitemapindex", document.children, false).length > 0;
    const listed = text.trimStart().startsWith("http")
      ? text.split("\n")
      : DomUtils.getElementsByTagName("loc", document).map(DomUtils.textContent);
    for (const found of resolveAll(listed, url)) {
      if (isIndex) sitemaps.add(found);
      else yield found;
    }
  }
}

async function fetchSitemap(site: Site, url: string): Promise<string> {
  const { status, body } = await site.follow(url, MAX_SITEMAP_BYTES);
  if (status !== 200) return "";
  const isGzip = body[0] === 0x1f && body[1] === 0x8b;
  const options = { maxOutputLength: MAX_UNPACKED_BYTES, finishFlush: constants.Z_SYNC_FLUSH };
  return (isGzip ? gunzipSync(body, options) : body).toString("utf8", 0, MAX_SITEMAP_BYTES);
}
