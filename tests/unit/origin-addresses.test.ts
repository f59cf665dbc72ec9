import { expect, test } from "vitest";
import { originAddresses } from "@/cli/stack/origin-addresses";

test("an origin's address changes only when its name no longer lists it", async () => {
  const names = { a: ["fd00::1", "10.0.0.1", "10.0.0.2"] };
  const find = async (host) => names[host] ?? Promise.reject(new Error("ENOTFOUND"));
  const current = originAddresses(["http://a:3000", "http://b:3001"], find);
  expect(await current()).toEqual(["http://10.0.0.1:3000"]);

  Object.assign(names, { a: ["10.0.0.2", "10.0.0.1"], b: ["fd00::2"] });
  expect(await current()).toEqual(["http://10.0.0.1:3000", "http://[fd00::2]:3001"]);

  Object.assign(names, { a: ["10.0.0.3"], b: undefined });
  expect(await current()).toEqual(["http://10.0.0.3:3000", "http://[fd00::2]:3001"]);
});

test("an address stands for itself", async () => {
  const urls = ["http://127.0.0.1:3000", "http://[::1]:3001"];
  expect(await originAddresses(urls)()).toEqual(urls);
});
