/** One figure from `/metrics`, summed over the origins. */
export async function readMetric(originUrls: string[], name: string): Promise<number> {
  const pages = await Promise.all(originUrls.map(async (url) => (await fetch(`${url}/metrics`)).text()));
  return pages.reduce((sum, page) => sum + Number(new RegExp(`^${name} (\\S+)$`, "m").exec(page)?.[1]), 0);
}
