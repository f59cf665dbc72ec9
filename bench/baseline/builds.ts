/** The same product page, built in five ways on plain `next start`. Their pages are `page.<name>.tsx`. */
export const BUILDS = {
  usual: "ISR with `revalidate = 60`; prices from cache-aside Redis",
  ondemand: "ISR with a long lifetime and on-demand revalidation; the same prices",
  components: "Cache Components, for the page and for its prices",
  library: "The same, with `withCache`",
  inline: "ISR with a long lifetime, and the prices in the HTML",
} as const;

export type Build = keyof typeof BUILDS;
