import type { NextConfig } from "next";

/** No headers() here: it matches on the path alone, and would mark a 500 as public. See lib/routes.ts. */
const config: NextConfig = {
  poweredByHeader: false,
  // The edge compresses a page once, and the origin derives ETags from view models.
  compress: false,
  generateEtags: false,
  // Metadata goes in <head> for every User-Agent, so that one URL is one body.
  htmlLimitedBots: /.*/,
  // Preloads go in <head>, not in a Link header, so that the body is all there is to a page.
  reactMaxHeadersLength: 0,
  images: { unoptimized: true },
  // Or the 300 bytes that load the cache badge on demand are a request of their own.
  experimental: { turbopackChunking: { minChunkSize: 60_000 } },
};

export default config;
