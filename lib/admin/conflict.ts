import { isDeepStrictEqual } from "node:util";
import { Problem } from "@/lib/platform/http/problem";

type Values = Partial<Record<string, unknown>>;

/**
 * The fields in `was` that are no longer as the editor saw them. One that has meanwhile become what the editor wants
 * is no conflict, so a repeated request succeeds.
 */
export function changedFields(current: object, was: Values, wanted: Values): string[] {
  return Object.keys(was).filter(
    (name) => ![was[name], wanted[name]].some((value) => isDeepStrictEqual(value, (current as Values)[name])),
  );
}

/** `current` is what the editor needs to show the change, such as `{ product }`. */
export function conflict(changed: string[], current: object): Problem {
  const detail = `Nothing was saved, because this has changed since it was read: ${changed.join(", ")}.`;
  return new Problem(409, detail, { changed, ...current });
}
