"use client";

import { type ReactNode, useEffect, useState } from "react";
import { Outcome } from "@/components/outcome";

/** Confirms the save that led to this page, until the admin does something else on it. */
export function SavedNotice({ children }: { children: string }): ReactNode {
  const [isCurrent, setCurrent] = useState(true);
  useEffect(() => {
    // Without its query, the address does not say “Saved” again after a reload.
    history.replaceState(history.state, "", location.pathname);
    const listening = new AbortController();
    for (const type of ["change", "input", "submit"]) {
      document.addEventListener(type, () => setCurrent(false), { signal: listening.signal });
    }
    return () => listening.abort();
  }, []);

  // It keeps its room, so that the form does not move under the pointer.
  return (
    <Outcome tone="good" style={isCurrent ? undefined : { visibility: "hidden" }}>
      {children}
    </Outcome>
  );
}
