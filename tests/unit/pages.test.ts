import { expect, onTestFinished, test, vi } from "vitest";
import { addressOf, servePublicPage } from "@/lib/origin/pages";
import { readSettings } from "@/lib/platform/settings";
import { NEW_SHOP } from "@/lib/platform/shop";
import { matchRoute } from "@/lib/routes";

test.each([
  ["is unchanged", "old", "s-maxage=60"],
  ["has changed", "new", "s-maxage=0"],
])("a page that waited long for its render and %s has the lifetime to match", async (_, later, lifetime) => {
  vi.useFakeTimers({ toFake: ["performance"] });
  onTestFinished(() => void vi.useRealTimers());
  let view = "old";
  const response = { writeHead: vi.fn(() => response), end() {} };
  const services = {
    shop: { load: async () => NEW_SHOP },
    settings: readSettings({}),
    metrics: { totals: {} },
    cache: { now: Date.now },
    catalog: { unconfirmedReads: () => 0 },
  };
  const exchange = { services, request: { method: "GET", headers: {} }, response, policy: "page", unconfirmedReads: 0 };
  const renderer = {
    app: { buildId: () => "build", render: async () => ({ status: 200, headers: {}, body: Buffer.from("page") }) },
    validators: { get() {}, fill: (_url, derive) => derive() },
    pages: new Map(),
    queue: {
      run(_kind, _client, render) {
        vi.advanceTimersByTime(2000);
        view = later;
        return render();
      },
    },
  };
  const address = addressOf(matchRoute("/"), async () => ({ view, tags: [] }), "/", "");
  await servePublicPage(exchange, renderer, address);
  expect(response.writeHead.mock.calls[0][1]["Cache-Control"]).toContain(lifetime);
});
