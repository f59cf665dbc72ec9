import { services } from "@/lib/origin/services";
import { noSuchPage } from "@/lib/platform/http/problem";
import { currentAdmin } from "./admin";

/** In a shop that hides its caching, the inspector and the tour exist for the admin alone. */
export async function requireInspector(): Promise<void> {
  const { showCaching } = await services().shop.recent();
  if (!showCaching && !(await currentAdmin())) throw noSuchPage();
}
