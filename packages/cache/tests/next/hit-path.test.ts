import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { Answers } from "../../src/next/ahead/answers.ts";
import { idleLoop, MAX_WAIT_MS } from "../../src/next/idle-loop.ts";
import { replay } from "../../src/next/replay.ts";

test.each([
  ["an idle loop", [0], 1],
  ["a loop that falls idle", [3, 2, 0], 3],
  ["a loop that stays busy", Array(9).fill(MAX_WAIT_MS / 4), 4],
  ["one long pass", [10 * MAX_WAIT_MS, 1], 1],
])("a first read waits only while there is other work, and not for long: %s", async (_, passes, waited) => {
  let [clock, readings] = [0, 0];
  await idleLoop(() => (clock += [0, ...passes][readings++]));
  expect(readings - 1).toBe(waited);
});

test("every branch of a replayed value gives all of it, whichever is read or cancelled first", async () => {
  const [first, rest] = replay(Buffer.from("Chợ Phố")).tee();
  const [cancelled, last] = rest.tee();
  await cancelled.cancel();
  expect([await text(last), await text(first)]).toEqual(["Chợ Phố", "Chợ Phố"]);
});

test("made-up queries and variants stay within bounds, and push out no page", () => {
  const answers = new Answers(400_000);
  const add = (url, key = "") => answers.add(url, key, [], { headers: [], body: new Uint8Array(4000) }, () => true);
  add("/page");
  add("/page?_rsc=1");
  for (let n = 0; n < 1000; n++) {
    add(`/page?junk=${n}`);
    add("/page", `host ${n}`);
  }
  expect([answers.get("/page").answers.has(""), answers.get("/page").answers.size]).toEqual([true, 16]);
  expect(answers.get("/page?_rsc=1")).toBeDefined();
  expect(answers.get("/page?junk=900")).toBeUndefined();
});
