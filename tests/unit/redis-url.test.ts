import fc from "fast-check";
import { expect, test } from "vitest";
import { readSettings } from "@/lib/platform/settings";
import { parseRedisUrl } from "@/lib/redis-url";

test("a plain URL", () => {
  expect(parseRedisUrl("redis://[::1]")).toEqual({ host: "::1", port: 6379, username: "", password: "", db: 0 });
});

test("TLS names the server, unless it is an address", () => {
  expect(parseRedisUrl("rediss://cache.example:6380/2")).toMatchObject({ tls: { servername: "cache.example" }, db: 2 });
  expect(parseRedisUrl("rediss://192.0.2.1").tls).toEqual({});
});

test("a Sentinel URL", () => {
  expect(parseRedisUrl("rediss+sentinel://shop:pw@a.example,[::1]:5000/main/3?sentinelPassword=s")).toMatchObject({
    sentinels: [
      { host: "a.example", port: 26379 },
      { host: "::1", port: 5000 },
    ],
    name: "main",
    db: 3,
    username: "shop",
    password: "pw",
    sentinelPassword: "s",
    enableTLSForSentinelMode: true,
  });
});

test("any password survives percent-encoding", () => {
  const property = fc.property(fc.string({ unit: "grapheme" }), (password) => {
    const account = `:${encodeURIComponent(password)}@`;
    expect(parseRedisUrl(`redis://${account}a`).password).toBe(password);
    expect(parseRedisUrl(`redis+sentinel://${account}a,b/main`).password).toBe(password);
  });
  fc.assert(property, { seed: 1 });
});

test.each([
  "localhost:6379",
  "redis://",
  "redis://a/cache",
  "redis://:%zz@a",
  "redis+sentinel://a",
  "redis+sentinel://a:x/m",
])("%s is refused by name", (REDIS_URL) => expect(() => readSettings({ REDIS_URL })).toThrow(/^REDIS_URL must be/));
