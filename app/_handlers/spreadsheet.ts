import { z } from "zod";
import { download } from "@/lib/platform/http/download";
import { parseInput } from "@/lib/platform/http/parse";
import { queryParam } from "@/lib/platform/http/query";
import { CONTENT_TYPES, type Format } from "@/lib/spreadsheets/write";

const query = z.object({ format: z.enum(["csv", "tsv", "xlsx"], "must be csv, tsv or xlsx") });

/** Streams a download in the `format` that the request asks for, or as CSV. `name` has no extension. */
export function spreadsheet(name: string, write: (format: Format) => AsyncGenerator<Uint8Array>): Response {
  const { format } = parseInput(query, { format: queryParam("format") || "csv" });
  return download(write(format), CONTENT_TYPES[format], `${name}.${format}`);
}
