import { useEffect, useState } from "react";

/** Whole seconds since `since` on the page's own clock, or else since the component appeared. */
export function useSeconds(since?: number): number {
  const [seconds, setSeconds] = useState(0);
  useEffect(() => {
    const start = since ?? performance.now();
    const tick = (): void => setSeconds(Math.floor((performance.now() - start) / 1000));
    tick();
    const timer = setInterval(tick, 250);
    return () => clearInterval(timer);
  }, [since]);
  return seconds;
}
