import type { TagHistory } from "../memory/history.ts";
import type { Sql } from "../postgres/connect.ts";
import { coalesce } from "../util/wait.ts";

/** A replica that has replayed the log up to `lsn` has every change of the feed up to `position`. */
export interface Mark {
  epoch: string;
  position: number;
  lsn: bigint;
  /** On `performance.now()`. */
  takenAt: number;
}

const MAX_MARKS = 1000;

/** Relates the feed to the primary's write-ahead log. A mark is taken only when a read needs a newer one. */
export class Marks {
  #marks: Mark[] = [];
  readonly #take = coalesce(async (): Promise<Mark> => {
    // The changes up to this position were committed before the log is asked for its end.
    const { epoch, position } = this.history;
    const [{ lsn }] = await this.sql.unsafe<[{ lsn: string }]>("SELECT cho_pho_cache.mark_log()::text AS lsn");
    const mark = { epoch, position, lsn: BigInt(lsn), takenAt: performance.now() };
    this.#marks = [...this.#marks.filter((each) => each.epoch === epoch).slice(1 - MAX_MARKS), mark];
    return mark;
  });

  constructor(
    private readonly sql: Sql,
    private readonly history: TagHistory,
  ) {}

  /** The earliest mark that covers the position. */
  async covering(position: number): Promise<Mark> {
    return this.#marks.find((mark) => mark.epoch === this.history.epoch && mark.position >= position) ?? this.#take();
  }
}
