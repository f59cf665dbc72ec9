import { randomInt } from "node:crypto";
import { expect, test, vi } from "vitest";
import { freePort } from "@/lib/system/ports";
import { freePort as libraryPort } from "@/packages/cache/tests/support/machine";

vi.mock("node:crypto", { spy: true });

test("a port that is chosen and not yet in use is given to nobody else", async () => {
  const first = await freePort();
  for (const choose of [freePort, libraryPort]) {
    vi.mocked(randomInt).mockReturnValueOnce(first / 2);
    expect(await choose()).not.toBe(first);
  }
});
