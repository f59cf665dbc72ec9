export const SAMPLE_MS = 2000;

/** The spans that the dashboard can show. Samples are kept a minute longer than the longest. */
export const WINDOW_MINUTES = [2, 5, 15] as const;
export const KEPT_MINUTES: number = Math.max(...WINDOW_MINUTES) + 1;

/** Page views a second, and seconds. */
export const TRAFFIC = { rate: 20, maxRate: 100, seconds: 120, maxSeconds: 600 } as const;
