import { withCache } from "@cho-pho/cache/next";
import type { NextConfig } from "next";

const hasLibrary = process.env.BASELINE_BUILD === "library";
const build = hasLibrary ? "components" : (process.env.BASELINE_BUILD ?? "usual");
const prices = build === "components" ? "components" : "aside";

const config: NextConfig = {
  poweredByHeader: false,
  // Varnish compresses, as it does for the shop.
  compress: false,
  turbopack: { root: `${__dirname}/../..` },
  pageExtensions: [`${build}.tsx`, `${prices}.ts`, "tsx", "ts"],
  cacheComponents: build === "components",
  // Room for every price and page that a benchmark asks for.
  cacheMaxMemorySize: 512 * 2 ** 20,
  headers: async () => [{ source: "/products/:id", headers: [{ key: "Surrogate-Key", value: "product-:id" }] }],
};

export default hasLibrary
  ? withCache(config, { namespace: "baseline", database: false, memoryBytes: 512 * 2 ** 20 })
  : config;
