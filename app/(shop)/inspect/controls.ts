import { currentAdmin } from "@/app/_handlers/admin";
import { terminalFor } from "@/learn/inspect/terminal";
import { type Controls, findPriceCut } from "@/learn/inspect/tour";
import { services } from "@/lib/origin/services";
import { requestContext } from "@/lib/platform/http/request-context";

export async function controlsFor(productId: number | null): Promise<Controls> {
  const { settings, sql } = services();
  // The inspector is most useful when something is down, and sessions are in PostgreSQL.
  const isAdmin = (await currentAdmin().catch(() => null)) !== null;
  const terminal = await terminalFor(settings, { isAdmin, clientAddress: requestContext().clientAddress });
  const cut = isAdmin && productId ? await findPriceCut(sql, productId).catch(() => null) : null;
  return { isAdmin, publicUrl: settings.PUBLIC_URL, terminal, productId, cut };
}
