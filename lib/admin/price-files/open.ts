import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { Problem } from "@/lib/platform/http/problem";
import { readDelimited } from "./delimited";
import { readFeed } from "./feed";
import { MAX_FILE_BYTES, tooLargeUnpacked } from "./limits";
import type { Report } from "./report";
import type { Sheet } from "./sheet";
import { readWorkbook } from "./xlsx/read";

async function unpack(file: Buffer): Promise<Buffer> {
  try {
    return await promisify(gunzip)(file, { maxOutputLength: MAX_FILE_BYTES });
  } catch (error) {
    throw error instanceof RangeError
      ? tooLargeUnpacked(MAX_FILE_BYTES)
      : new Problem(422, "The gzip file is damaged.");
  }
}

/** Goes by a file's first bytes. Names and Content-Types mislead: `curl --data-binary` calls everything a form. */
export async function openSheets(upload: Buffer, report: Report): Promise<Sheet[]> {
  const file = upload.toString("hex", 0, 2) === "1f8b" ? await unpack(upload) : upload;
  const signature = file.toString("hex", 0, 4);
  if (signature === "504b0304") return readWorkbook(file);
  if (signature === "d0cf11e0") {
    throw new Problem(422, "The file is an old .xls workbook, or has a password. Save it as .xlsx or CSV.");
  }
  // This is the Encoding Standard's “decode”: UTF-8, unless a byte-order mark says otherwise.
  const text = legacyHookDecode(file, "utf-8");
  return [/^\s*<(?:\?xml|!|rss|feed|html)/i.test(text) ? await readFeed(text, report) : readDelimited(text, report)];
}
