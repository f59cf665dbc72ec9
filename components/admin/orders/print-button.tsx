"use client";

import type { ReactNode } from "react";

export function PrintButton(): ReactNode {
  return (
    <button className="button primary" type="button" onClick={() => print()}>
      Print
    </button>
  );
}
