/** Both of the shop's edges answer `GET` here, and `PURGE` on any path, given `Authorization: Bearer $PURGE_TOKEN`. */
export const STATS_PATH = "/.edge/stats";

/** Requests since an edge started. A stale answer is a hit; a revalidation that a visitor waited for is a miss. */
export interface EdgeStats {
  hits: number;
  misses: number;
  bypasses: number;
}
