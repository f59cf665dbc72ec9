import { createHash } from "node:crypto";
import { strToU8, zipSync } from "fflate";
import { beforeAll, expect, test } from "vitest";
import { bundle } from "@/bin/checkout.js";
import { MAX_CATALOG_BYTES, MAX_ROWS } from "@/lib/spreadsheets/limits";
import { uploadReader } from "@/lib/uploads/reader";

const OPTIONS = { contentType: "", timeZone: "UTC", hashPrefix: "query\n" };
const SMALL = Buffer.from("sku,price,stock\nA,1000,1\nB,,1\nC,-5,1\n");
const rows = (count: number) =>
  Buffer.from(`sku,price\n${Array.from({ length: count }, (_, n) => `CP-${n},1000\n`).join("")}`);

beforeAll(() => bundle());

test("a file's rows, remarks and hash come back whole", async () => {
  expect(await uploadReader().file(SMALL, OPTIONS)).toMatchObject({
    hash: createHash("sha256").update(`query\n${SMALL}`).digest("hex"),
    entries: [{ key: "A", price: 1000 }],
    remarks: { skipped: [{ row: 3 }], faults: [{ row: 4 }], unusedColumns: new Set(["stock"]) },
  });
});

test("the most rows that a file may have fit in the memory limit", async () => {
  const { entries } = await uploadReader().file(rows(MAX_ROWS), OPTIONS);
  expect([entries.length, entries.at(-1)?.key]).toEqual([MAX_ROWS, `CP-${MAX_ROWS - 1}`]);
});

test("an upload that runs out of memory or time is a 413, and the next is read", async () => {
  const reader = uploadReader({ heapMb: 48 });
  const nested = Buffer.from(`{"select":${"[".repeat(4_000_000)}${"]".repeat(4_000_000)}}`);
  await expect(reader.json(nested)).rejects.toMatchObject({ status: 413, message: expect.stringContaining("48 MB") });
  expect((await reader.file(SMALL, OPTIONS)).entries).toHaveLength(1);
  await expect(uploadReader({ timeoutMs: 1 }).file(SMALL, OPTIONS)).rejects.toMatchObject({
    status: 413,
    message: expect.stringContaining("seconds"),
  });
});

test("a small workbook cannot hand the origin one long text for every row", async () => {
  const row = (...cells: number[]) => `<row>${cells.map((n) => `<c t="s"><v>${n}</v></c>`).join("")}</row>`;
  const parts = {
    "xl/workbook.xml": '<workbook><sheet name="S" r:id="1"/></workbook>',
    "xl/_rels/workbook.xml.rels": '<r><r Id="1" Target="s.xml"/></r>',
    "xl/sharedStrings.xml": `<sst>${["sku", "price", "x".repeat(1000), "5"].map((text) => `<si><t>${text}</t></si>`).join("")}</sst>`,
    "xl/s.xml": `<s>${row(0, 1)}${row(2, 3).repeat(70_000)}</s>`,
  };
  const file = zipSync(Object.fromEntries(Object.entries(parts).map(([path, xml]) => [path, strToU8(xml)])));
  await expect(uploadReader().file(Buffer.from(file), OPTIONS)).rejects.toMatchObject({ status: 413 });
});

test("an upload whose client leaves is read no further, and the next is read", async () => {
  const reader = uploadReader();
  const client = new AbortController();
  const request = new Request("http://shop.test", { method: "POST", body: rows(100_000), signal: client.signal });
  const reading = reader.receive(request, (body) => {
    setImmediate(() => client.abort());
    return reader.file(body, OPTIONS);
  });
  await expect(reading).rejects.toThrow("The client left");
  const options = { dryRun: true, createdBy: "", timeZone: "UTC", databaseUrl: "" };
  const abandoned = new Request("http://shop.test", { method: "POST", body: "Mug,5", signal: client.signal });
  await expect(reader.catalog(abandoned, options)).rejects.toThrow("The client left");
  expect((await reader.file(SMALL, OPTIONS)).entries).toHaveLength(1);
});

test("bodies in hand share one limit", async () => {
  const reader = uploadReader({ maxHeldBytes: 10 });
  const post = <T>(use: () => Promise<T>) =>
    reader.receive(new Request("http://shop.test", { method: "POST", body: "123456" }), use);
  await post(() => expect(post(async () => {})).rejects.toMatchObject({ status: 503 }));
  expect(await post(async () => "read")).toBe("read");
});

test("a catalogue that is cut short leaves nothing in the reader, and one past the limit is refused unread", async () => {
  const reader = uploadReader();
  const options = { dryRun: true, createdBy: "", timeZone: "UTC", databaseUrl: "" };
  const post = (init: object) =>
    reader.catalog(
      new Request("http://shop.test", { method: "POST", duplex: "half", ...init } as RequestInit),
      options,
    );
  const parts = [Buffer.from("Name,Price\n")];
  const body = new ReadableStream(
    { pull: (stream) => (parts[0] ? stream.enqueue(parts.pop()) : stream.error(new Error("Cut"))) },
    { highWaterMark: 0 },
  );
  await expect(post({ body })).rejects.toThrow("Cut");
  await expect(post({ body: "Mug,5" })).rejects.toThrow("no header row");
  await expect(post({ body: "", headers: { "content-length": String(MAX_CATALOG_BYTES + 1) } })).rejects.toMatchObject({
    status: 413,
  });
});
