/** What a connection says of itself, just before a query. */
export interface Server {
  /** The cluster and the database. A physical replica has its primary's. */
  database: string;
  /** Tells a primary from a copy of it that has been promoted. */
  startedAt: string;
  /** The search path. */
  schemas: string[];
  /** On a replica, the position in the write-ahead log that it has replayed. Null on a primary. */
  replayed: string | null;
  /** Whether its transaction has changed anything. */
  hasWritten: boolean;
  /** Whether its transaction keeps one snapshot throughout. */
  keepsSnapshot: boolean;
}

export const SERVER_SQL = `SELECT json_build_object(
  'database', (SELECT system_identifier FROM pg_control_system()) || ' ' || current_database(),
  'startedAt', extract(epoch FROM pg_postmaster_start_time())::text,
  'schemas', current_schemas(false),
  'replayed', CASE WHEN pg_is_in_recovery() THEN (pg_last_wal_replay_lsn() - '0/0')::text END,
  'hasWritten', pg_current_xact_id_if_assigned() IS NOT NULL,
  'keepsSnapshot', current_setting('transaction_isolation') IN ('repeatable read', 'serializable')
)::text AS server`;
