import type { NextConfig } from "next";

const config: NextConfig = {
  poweredByHeader: false,
  // Varnish compresses, as it does for the shop.
  compress: false,
  turbopack: { root: `${__dirname}/../../..` },
};

export default config;
