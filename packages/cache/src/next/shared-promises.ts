// React's `cache` gives an `unstable_cache` callback promises that the rest of its request has made, and may long since
// have settled. What they hold is not known, so such a value depends on all that its request has read.
import { promiseHooks } from "node:v8";
import { currentUnit, currentWork, type WorkUnit } from "./internals/work-units.ts";

/** The units that are being watched, and whether each has awaited such a promise. */
const watched = new Map<WorkUnit, boolean>();
const outerUnits = new WeakMap<WorkUnit, WorkUnit | undefined>();
const origins = new WeakMap<Promise<unknown>, { work: object | undefined; unit: WorkUnit | undefined }>();
let stopHook = (): void => {};

const isWithin = (inner: WorkUnit | undefined, unit: WorkUnit): boolean =>
  inner !== undefined && (inner === unit || isWithin(outerUnits.get(inner), unit));

function onPromise(promise: Promise<unknown>, awaited: Promise<unknown> | undefined): void {
  const [work, unit] = [currentWork(), currentUnit()];
  origins.set(promise, { work, unit });
  if (!awaited || !work || !unit || !watched.has(unit)) return;
  // One that is older than the hook counts as this request's. If a later request awaits it too, it is a module's own.
  const origin = origins.get(awaited) ?? { work, unit: undefined };
  origins.set(awaited, origin);
  if (origin.work === work && !isWithin(origin.unit, unit)) watched.set(unit, true);
}

/** Watches the unit until the returned function is called, which says whether it has awaited such a promise. */
export function watchSharedPromises(unit: WorkUnit, outer: WorkUnit | undefined): () => boolean {
  outerUnits.set(unit, outer);
  if (watched.size === 0) stopHook = promiseHooks.onInit(onPromise) as () => void;
  watched.set(unit, false);
  return () => {
    const hasShared = watched.get(unit) === true;
    watched.delete(unit);
    if (watched.size === 0) stopHook();
    return hasShared;
  };
}
