import type { Terminal } from "./terminal";
import type { PriceCut } from "./tour";

/** What the inspector and the tour may offer to this visitor. */
export interface Controls {
  isAdmin: boolean;
  publicUrl: string;
  terminal: Terminal | null;
  /** A cut of the product's price that can still be put back. */
  cut: PriceCut | null;
}
