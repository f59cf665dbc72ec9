/** Tags that one edge has yet to purge. */
export interface QueuedPurge {
  id: string;
  tags: string[];
  attempts: number;
  /** The second purge of tags that were purged a moment ago. */
  repeat: boolean;
}

/** Work that goes back into the queue. */
export interface FollowUp extends Omit<QueuedPurge, "id"> {
  inMs: number;
}

/** The queue that all processes share. It holds no lock between calls, so a process that dies or freezes blocks nobody. */
export interface PurgeQueue {
  add(edges: string[], tags: readonly string[]): Promise<void>;
  /** Takes an edge's due purges by putting them off for `leaseMs`. While a failed one backs off, newer ones wait too. */
  claim(edge: string, leaseMs: number): Promise<QueuedPurge[]>;
  /** Puts claimed purges off for another `leaseMs`. */
  extend(edge: string, claimed: readonly QueuedPurge[], leaseMs: number): Promise<void>;
  /** Replaces claimed purges with what is left to do. If another process has done so, it does nothing. */
  settle(edge: string, claimed: readonly QueuedPurge[], followUps: FollowUp[]): Promise<void>;
  /** Says that these edges are in use, and forgets those that no process has named for `unusedSeconds`. */
  keep(edges: string[], unusedSeconds: number): Promise<void>;
}
