import yauzl from "yauzl";
import { Problem } from "@/lib/platform/http/problem";
import { tooLargeUnpacked } from "../limits";
import { type Visitor, walkXml } from "../xml";

export interface Archive {
  /** Walks one XML part, pausing after each slice. A part that is not there is empty. */
  walk(path: string, visitor: Visitor): AsyncGenerator<void>;
  read(path: string, visitor: Visitor): Promise<void>;
  /** In bytes, unpacked. */
  sizeOf(path: string): number;
}

const MAX_PARTS = 10_000;

function damaged(error: unknown): never {
  if (error instanceof Problem) throw error;
  throw new Problem(422, "The workbook is damaged or incomplete. Save it again as .xlsx or CSV.");
}

async function listParts(zip: yauzl.ZipFile): Promise<Map<string, yauzl.Entry>> {
  if (zip.entryCount > MAX_PARTS) throw new Problem(413, `The workbook has more than ${MAX_PARTS} parts.`);
  const parts = new Map<string, yauzl.Entry>();
  for await (const entry of zip.eachEntry()) parts.set(entry.fileName.toLowerCase(), entry);
  return parts;
}

/** A workbook is a zip of XML. Parts are unpacked off the main thread, and never held whole. */
export async function openArchive(file: Buffer, maxUnpackedBytes: number): Promise<Archive> {
  const zip = await yauzl.fromBufferPromise(file).catch(damaged);
  const parts = await listParts(zip).catch(damaged);
  let unpacked = 0;

  async function* walk(path: string, visitor: Visitor): AsyncGenerator<void> {
    const entry = parts.get(path.toLowerCase());
    if (!entry) return;
    // The declared size can be trusted: yauzl stops a part that outgrows it.
    unpacked += entry.uncompressedSize;
    if (unpacked > maxUnpackedBytes) throw tooLargeUnpacked(maxUnpackedBytes);
    try {
      yield* walkXml((await zip.openReadStreamPromise(entry)).setEncoding("utf8"), visitor);
    } catch (error) {
      damaged(error);
    }
  }

  return {
    walk,
    sizeOf: (path) => parts.get(path.toLowerCase())?.uncompressedSize ?? 0,
    async read(path, visitor) {
      for await (const _ of walk(path, visitor));
    },
  };
}
