import { isUtf8 } from "node:buffer";
import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import { getBOMEncoding, legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { Problem } from "@/lib/platform/http/problem";
import { readDelimited } from "./delimited";
import { readFeed } from "./feed";
import { tooLargeUnpacked } from "./limits";
import type { Report } from "./report";
import { type Layout, type Sheet, SLICE_LENGTH } from "./sheet";
import { readWorkbook } from "./xlsx/read";

async function unpack(file: Buffer, maxBytes: number): Promise<Buffer> {
  try {
    return await promisify(gunzip)(file, { maxOutputLength: maxBytes });
  } catch (error) {
    throw error instanceof RangeError ? tooLargeUnpacked(maxBytes) : new Problem(422, "The gzip file is damaged.");
  }
}

/** Goes by a file's first bytes. Names and Content-Types mislead: `curl --data-binary` calls everything a form. */
export async function openSheets(upload: Buffer, layout: Layout<string>, report: Report): Promise<Sheet[]> {
  const file = upload.toString("hex", 0, 2) === "1f8b" ? await unpack(upload, layout.maxBytes) : upload;
  const signature = file.toString("hex", 0, 4);
  if (signature === "504b0304") return readWorkbook(file, layout);
  if (signature === "d0cf11e0") {
    throw new Problem(422, "The file is an old .xls workbook, or has a password. Save it as .xlsx or CSV.");
  }
  // This is the Encoding Standard's “decode”: UTF-8, unless a byte-order mark says otherwise.
  const start = legacyHookDecode(file.subarray(0, SLICE_LENGTH), "utf-8");
  const isXml = /^\s*<(?:\?xml|!|rss|feed|html)/i.test(start);
  const sheet = isXml
    ? await readFeed(legacyHookDecode(file, "utf-8"), layout, report)
    : readDelimited(file, start, layout, report);
  return [{ ...sheet, garbled: !getBOMEncoding(file) && !isUtf8(file) }];
}
