import type { ReactNode } from "react";

const format = new Intl.DateTimeFormat("en-GB", { dateStyle: "long", timeZone: "UTC" });

export function Published({ at }: { at: Date }): ReactNode {
  return <time dateTime={at.toISOString()}>{format.format(at)}</time>;
}
