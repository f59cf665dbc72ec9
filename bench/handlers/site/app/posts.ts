import { cacheLife, cacheTag } from "next/cache";

/** It loads from the benchmark, which counts the loads and can hold one back. */
export async function getTitle(id: string): Promise<string> {
  "use cache";
  cacheLife("max");
  cacheTag(`post:${id}`);
  const response = await fetch(`${process.env.SOURCE_URL}/${id}`, { cache: "no-store" });
  return response.text();
}
