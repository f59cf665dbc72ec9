import { expect, test } from "vitest";
import { crawlSource } from "@/lib/seo/crawl";

test("crawlers take turns, with a rest before each unless it is alone", async () => {
  const events: string[] = [];
  const { queue } = crawlSource(null as never, null as never, "", async () => events.push("rest"));
  const crawl = (name: string) =>
    queue(async () => {
      events.push(name);
      await new Promise(setImmediate);
      events.push(`${name} done`);
    });

  await crawl("alone");
  expect(events.splice(0)).toEqual(["alone", "alone done"]);
  await Promise.all(["a", "b", "c", "d"].map(crawl));
  expect(events.slice(0, 9)).toEqual(["rest", "a", "a done", "rest", "b", "b done", "rest", "c", "c done"]);
});
