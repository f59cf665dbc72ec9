import type { Cache } from "@cho-pho/cache";
import type { Accounts } from "@/lib/accounts/realms";
import type { ResizePicture } from "@/lib/admin/pictures/resizer";
import type { CachedCatalog } from "@/lib/cached";
import type { Cards } from "@/lib/checkout/payments/stripe";
import type { Log } from "@/lib/platform/log";
import type { Metrics } from "@/lib/platform/metrics";
import { once } from "@/lib/platform/once";
import type { Settings } from "@/lib/platform/settings";
import type { Stores } from "@/lib/platform/stores";
import type { PriceSource } from "@/lib/pricing/prices";
import type { CrawlSource } from "@/lib/seo/crawl";
import type { UploadReader } from "@/lib/uploads/reader";

import type { ShopSource } from "./shop";

/** What exists once in an origin. `open.ts` wires it together, and routes hand each function the parts that it needs. */
export interface Services extends Stores {
  settings: Settings;
  log: Log;
  metrics: Metrics;
  cache: Cache;
  catalog: CachedCatalog;
  shop: ShopSource;
  prices: PriceSource;
  crawl: CrawlSource;
  accounts: Accounts;
  uploads: UploadReader;
  /** For a child process that connects by itself. */
  databaseUrl: string;
  /** Stripe, if the shop takes cards. */
  cards?: Cards;
  resizePicture: ResizePicture;
  /** Tells this origin's job and import workers that there is work, which saves them waiting for their next poll. */
  wakeJobs(): void;
}

const current = once("services", (): { services?: Services } => ({}));

export function provideServices(opened: Services): void {
  current.services = opened;
}

/** For routes in `app/`, which Next.js loads by itself and so cannot be handed anything. */
export function services(): Services {
  if (!current.services) throw new Error("There are no services: start Next.js through server.ts");
  return current.services;
}
