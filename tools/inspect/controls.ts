import { currentAdmin } from "@/app/_handlers/admin";
import type { Shop } from "@/lib/origin/services";
import { visit } from "@/lib/platform/http/request-context";
import { type Terminal, terminalFor } from "./terminal";
import { findPriceCut, type PriceCut } from "./tour";

/** What the inspector and the tour may offer to this visitor. */
export interface Controls {
  isAdmin: boolean;
  publicUrl: string;
  terminal: Terminal | null;
  /** A cut of the product's price that can still be put back. */
  cut: PriceCut | null;
}

export async function controlsFor({ settings, sql }: Shop, productId: number | null): Promise<Controls> {
  // The inspector is most useful when something is down, and sessions are in PostgreSQL.
  const isAdmin = (await currentAdmin().catch(() => null)) !== null;
  const terminal = await terminalFor(settings, { isAdmin, clientAddress: visit().clientAddress });
  const cut = isAdmin && productId ? await findPriceCut(sql, productId).catch(() => null) : null;
  return { isAdmin, publicUrl: settings.PUBLIC_URL, terminal, cut };
}
