import { expect, test } from "vitest";
import { audit } from "@/learn/audit/audit";
import { signInAsAdmin } from "../support/admin";
import { stack } from "../support/stack";

test("the shop passes its audit, at the edge and, with a session's cookie, at an origin", async () => {
  const options = { rate: 200, maxUrls: 60 };
  const { findings, groups } = await audit(`${stack.edgeUrl}/`, {
    ...options,
    expectations: [
      { pattern: "/products/:id", policy: "shared", maxSeconds: 60, tags: true },
      { pattern: "/san-pham/:id", policy: "shared", tags: true },
      { pattern: "/_next/static/*", policy: "immutable" },
      { pattern: "/img/*", policy: "immutable" },
    ],
  });
  expect(findings).toEqual([]);
  expect(groups.map(({ pattern }) => pattern)).toEqual(expect.arrayContaining(["/products/:id", "/img/*.webp"]));

  const { cookies } = await signInAsAdmin();
  const personal = { cookie: [...cookies].map((pair) => pair.join("=")).join("; ") };
  expect((await audit(`${stack.originUrls[0]}/`, { ...options, maxUrls: 20, personal })).findings).toEqual([]);
});
