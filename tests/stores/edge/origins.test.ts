import { beforeEach, describe, expect, test } from "vitest";
import { page, type ScriptedOrigin } from "@/packages/cache/tests/support/scripted-origin";
import { EDGES } from "@/tests/support/edges";
import { eventually } from "@/tests/support/eventually";
import { newPage, STALE_HIT, useEdge } from "./setup";

describe.each(EDGES)("the %s edge with two origins", (kind) => {
  const { edge, origins } = useEdge(kind, {}, 2);
  const [first, second] = origins as [ScriptedOrigin, ScriptedOrigin];

  async function whoAnswers(): Promise<string[]> {
    const answers = await Promise.all(Array.from({ length: 6 }, () => edge.ask("/api/prices/1")));
    return answers.map(({ text }) => text).sort();
  }

  beforeEach(async () => {
    first.on("/api/prices/1", page("a"));
    second.on("/api/prices/1", page("b"));
    await Promise.all(origins.map((origin) => origin.start()));
    await eventually(async () => expect((await whoAnswers()).join("")).toBe("aaabbb"));
  });

  test("loses no request when one dies, posts included", async () => {
    first.stop();
    expect((await whoAnswers()).join("")).toBe("bbbbbb");
    const posts = Array.from({ length: 6 }, () => edge.ask("/api/cart", { method: "POST", body: "whole" }));
    expect((await Promise.all(posts)).map(({ status }) => status)).toEqual(Array(6).fill(200));
    expect(second.seen("/api/cart").map(({ body }) => String(body))).toEqual(Array(6).fill("whole"));
  });

  test("moves reads off one that freezes, and then takes it out of rotation", async () => {
    first.frozen = true;
    const asked = first.seen("/api/prices/1").length;
    expect((await whoAnswers()).join("")).toBe("bbbbbb");
    // Each of its three goes straight to the other origin, and does not wait for this one a second time.
    expect(first.seen("/api/prices/1").length - asked).toBeLessThanOrEqual(3);
    await eventually(async () => {
      const before = first.requests.length;
      await whoAnswers();
      expect(first.requests).toHaveLength(before);
    });
  });

  test.each([1, 2])("moves a page off one that dies after %i purges have crossed its fetch", async (purges) => {
    const path = newPage();
    const tagged = page("whole", { "Surrogate-Key": "crossed" });
    let fetches = 0;
    for (const origin of origins) {
      origin.on(path, async (response, seen) => {
        if (++fetches === purges + 1) return origin.stop();
        if (fetches <= purges) await edge.purge("crossed");
        tagged(response, seen);
      });
    }
    expect(await edge.ask(path)).toMatchObject({ status: 200, text: "whole" });
  });

  // Varnish itself sends a post with no body once more, to the same origin, if a reused connection closes in silence.
  test.each(kind === "varnish" ? ["{}"] : ["{}", ""])(
    "never repeats a post of %j that may have been received",
    async (body) => {
      const path = `/api/checkout/${body.length}`;
      for (const origin of origins) origin.on(path, (response) => response.destroy());
      const { status, headers } = await edge.ask(path, { method: "POST", body });
      expect([status, headers["content-type"]]).toEqual([503, "application/problem+json"]);
      expect([...first.seen(path), ...second.seen(path)]).toHaveLength(1);
    },
  );

  test.each(["dead", "frozen"])("serves expired pages, and 503 for the rest, with both %s", async (state) => {
    const path = newPage();
    for (const origin of origins) origin.on(path, page("old", { Age: 1000, ETag: '"v1"' }));
    await edge.ask(path);
    for (const origin of origins) {
      if (state === "dead") origin.stop();
      else origin.frozen = true;
    }
    const [old, price] = await Promise.all([edge.ask(path), edge.ask("/api/prices/1")]);
    expect(old).toMatchObject({ text: "old", cache: expect.stringMatching(STALE_HIT) });
    for (const answer of [price, await edge.ask(newPage())]) {
      expect(answer).toMatchObject({
        status: 503,
        headers: { "retry-after": "1", "cache-control": "private, no-store" },
      });
    }
  });
});
