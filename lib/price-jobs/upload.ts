import type { Remarks } from "@/lib/spreadsheets/report";
import type { Entry } from "./files/read";
import type { JobRequest } from "./request";

export interface FileOptions {
  contentType: string;
  timeZone: string;
  /** Is hashed before the file's bytes. */
  hashPrefix: string;
}

export interface PriceFile {
  /** Empty unless the file came in a form. */
  name: string;
  hash: string;
  entries: Entry[];
  remarks: Remarks;
}

/** What reads the body of a price job. */
export interface JobReader {
  /** Reads a request's body for `use`. It is refused if the bodies in hand would pass their joint limit. */
  receive<T>(request: Request, use: (body: Buffer<ArrayBuffer>) => Promise<T>): Promise<T>;
  json(body: Buffer): Promise<JobRequest>;
  file(body: Buffer, options: FileOptions): Promise<PriceFile>;
}
