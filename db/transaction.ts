import type { Fragment } from "postgres";
import type { Sql, Transaction } from "./client";
import { LockQueue } from "./lock-queue";

/**
 * Far below `deadlock_timeout`, which is a second by default. PostgreSQL aborts whoever has waited that long in a
 * deadlock, so the shop lets go first, and another writer is never the one to be aborted.
 */
const LOCK_TIMEOUT = "50ms";
/** How long a transaction keeps trying, from the first lock that it found taken. */
const PATIENCE_MS = 8000;

type Work<T> = (tx: Transaction) => Promise<T>;

interface LockError {
  code?: string;
  /** The products that `lockProducts` found held. */
  held?: number[];
  cause?: unknown;
}

const queues = new WeakMap<Sql, LockQueue>();

/** The error, or the one that it wraps, if it says that a lock was not free. */
export function lockError(error: unknown): LockError | undefined {
  if (!(error instanceof Error)) return undefined;
  return /^(55P03|40P01)$/.test(String((error as LockError).code)) ? error : lockError(error.cause);
}

/**
 * Runs the work once. Its timeouts are set inside the transaction, so that they work through PgBouncer. The idle
 * timeout keeps a frozen process from holding its locks.
 */
async function attempt<T>(sql: Sql, work: Work<T>, mayWait: boolean): Promise<T> {
  const { result } = await sql.begin(async (tx) => {
    const limits = tx`
      SELECT set_config('lock_timeout', ${LOCK_TIMEOUT}, true), set_config('cho_pho.may_wait', ${String(mayWait)}, true),
        set_config('idle_in_transaction_session_timeout', '5s', true)`;
    // Sent together with the first statement of the work, so the limits cost no round trip.
    const [, result] = await Promise.all([limits.execute(), work(tx)]);
    return { result };
  });
  return result;
}

/**
 * A transaction that yields to other writers. When a lock is taken it rolls back, gives up its connection, and tries
 * again behind those that need the same products. So `work` may run many times, and must change nothing but `tx`.
 */
export async function transaction<T>(sql: Sql, work: Work<T>, patienceMs = PATIENCE_MS): Promise<T> {
  const queue = queues.get(sql) ?? new LockQueue(Math.ceil(sql.options.max / 2));
  queues.set(sql, queue);
  let deadline: number | undefined;
  let failure: unknown;
  const isOverdue = (): boolean => performance.now() > (deadline ?? Infinity);
  const tryInTurn = (): Promise<T> => (isOverdue() ? Promise.reject(failure) : attempt(sql, work, true));

  // Attempts alternate. One waits for no product, and so learns which are held. The next queues behind the other
  // transactions that need those products, and may then wait for their locks.
  for (let mayWait = false; ; mayWait = !mayWait) {
    try {
      return await (mayWait ? queue.run(String(lockError(failure)?.held), tryInTurn) : attempt(sql, work, false));
    } catch (error) {
      if (!lockError(error) || isOverdue()) throw error;
      failure = error;
      deadline ??= performance.now() + patienceMs;
    }
  }
}

/** Locks the products whose ids a query selects. If another writer has one, `transaction` starts the work again. */
export async function lockProducts(tx: Transaction, ids: Fragment): Promise<void> {
  const [{ held }] = await tx<[{ held: number[] }]>`SELECT lock_products(ARRAY(${ids})) AS held`;
  if (held.length === 0) return;
  throw Object.assign(new Error(`Another transaction holds product ${held.join(", ")}`), { code: "55P03", held });
}
