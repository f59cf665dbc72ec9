import { parseId } from "./parse";
import { Problem } from "./problem";
import { requestContext } from "./request-context";
import { splitUrl } from "./split-url";

/** A query parameter of the request being answered, or "" if it has none. */
export function queryParam(name: string): string {
  const value = new URLSearchParams(splitUrl(requestContext().url)[1]).get(name) ?? "";
  if (value.includes("\0")) throw new Problem(400, `The ${name} parameter holds a NUL character.`);
  return value;
}

/** The `before` parameter of a list that is paged by id, newest first. */
export function beforeParam(): number | undefined {
  const before = queryParam("before");
  return before ? parseId(before, "before parameter") : undefined;
}
