import { hash } from "node:crypto";
import { matchesEtag, weakEtag } from "@cho-pho/cache/http";
import { pathTo } from "@/lib/routes";
import { compare } from "../../model/compare";
import { count, figure, percentage } from "../../model/format";
import type { Findings } from "../../model/result";
import { forEachKey, range } from "../../rig/numbers";
import { type Headers, type Site, shopHeaders, withNetwork } from "./network";

const FILES = 5;
const FILE_BYTES = 30_000;

interface Naming {
  name: string;
  hashed: boolean;
  headers: Headers;
}

const NAMINGS = {
  uncached: { name: "Plain name, not cached", hashed: false, headers: { "Cache-Control": "no-store" } },
  revalidated: { name: "Plain name, revalidated", hashed: false, headers: { "Cache-Control": "public, max-age=0" } },
  forever: { name: "Plain name, kept a year", hashed: false, headers: shopHeaders("immutable") },
  hashed: { name: "Hashed, kept a year (the shop)", hashed: true, headers: shopHeaders("immutable") },
} satisfies Record<string, Naming>;

/** `oldFiles` are those from before the deploy that were served after it. */
type AssetOutcome = Record<"originRequests" | "originBytes" | "originKb" | "oldFiles", number>;

export async function hashedAssets(shoppers: number): Promise<Findings> {
  const assets = await forEachKey(NAMINGS, (way) => measureAssets(NAMINGS[way], shoppers));
  const { hashed, uncached, forever } = assets;
  const { bars, table } = compare(NAMINGS, assets);
  return {
    assets,
    sections: [
      {
        title: "Hashed assets",
        note: `${shoppers} new shoppers each fetch ${FILES} scripts of ${figure(FILE_BYTES / 1000)} kB. Half way, a deploy changes one script.`,
        charts: [bars("Sent by the origin", "originKb", "kB")],
        table: table("Scripts", {
          "Origin requests": "originRequests",
          "Origin kB": "originKb",
          "Old files served": "oldFiles",
        }),
      },
    ],
    paragraph:
      `Hashed names saved ${percentage(1 - hashed.originBytes / uncached.originBytes)} of the origin's bytes and served ` +
      `${count(hashed.oldFiles, "old file")} after the deploy, where plain names kept as long served ${figure(forever.oldFiles)}.`,
  };
}

/** New shoppers each fetch a page's scripts. Half way through, a deploy changes one of them. */
function measureAssets({ hashed, headers }: Naming, shoppers: number): Promise<AssetOutcome> {
  const files = new Map<string, string>();

  function deploy(release: number): string[] {
    return range(FILES).map((file) => {
      const body = `// file ${file}, version ${file === 1 ? release : 1}`.padEnd(FILE_BYTES);
      const path = pathTo("built", "en", `${file}${hashed ? `-${hash("sha256", body).slice(0, 12)}` : ""}.js`);
      files.set(path, body);
      return path;
    });
  }

  const site: Site = async (path, asked) => {
    const body = files.get(path) as string;
    const ETag = weakEtag(body);
    const answer = matchesEtag(asked["if-none-match"], ETag) ? { status: 304, body: "" } : { body };
    return { ...answer, headers: { ...headers, ETag } };
  };

  return withNetwork(site, async ({ get, origin }) => {
    let oldFiles = 0;
    let paths = deploy(1);
    for (const shopper of range(shoppers, 0)) {
      if (shopper === Math.floor(shoppers / 2)) paths = deploy(2);
      for (const path of paths) if ((await get(shopper, path)).body !== files.get(path)) oldFiles++;
    }
    return { originRequests: origin.requests, originBytes: origin.bytes, originKb: origin.bytes / 1000, oldFiles };
  });
}
