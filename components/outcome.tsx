import type { ComponentProps, ReactNode } from "react";

/** How an action went. A screen reader announces good news when it next pauses, and any other at once. */
export function Outcome({ tone, ...rest }: ComponentProps<"p"> & { tone: "good" | "warn" | "bad" }): ReactNode {
  return <p className={`notice ${tone}`} role={tone === "good" ? "status" : "alert"} {...rest} />;
}
