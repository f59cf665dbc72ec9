import { useEffect, useEffectEvent } from "react";

export function pause(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** Runs `step` a pause after its last run ended, while the tab is in view. A null pause stops it. */
export function usePoll(pauseMs: number | null, step: () => Promise<unknown>): void {
  const run = useEffectEvent(step);
  useEffect(() => {
    if (pauseMs === null) return;
    let stopped = false;
    async function poll(ms: number): Promise<void> {
      await pause(ms);
      if (!stopped && !document.hidden) await run();
      if (!stopped) poll(ms);
    }
    poll(pauseMs);
    return () => {
      stopped = true;
    };
  }, [pauseMs]);
}
