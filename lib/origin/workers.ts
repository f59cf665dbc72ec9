import { startSessionSweeper } from "@/lib/accounts/sweeper";
import { startJobWorker } from "@/lib/admin/jobs/worker";
import { startLookSweeper } from "@/lib/catalog/social/images";
import { startCartSweeper } from "@/lib/checkout/cart/sweeper";
import type { Worker } from "@/lib/loop";
import { startPurger } from "@/lib/purge/worker";
import { startSampler } from "@/tools/dashboard/samples";
import { startShoppers } from "@/tools/dashboard/shoppers";
import { startLabRunner } from "@/tools/lab/runner";
import { startAssetKeeper } from "./assets";
import type { Shop } from "./services";

/** The background work of every origin. Each must be safe to run on many origins at once. */
export const WORKERS: ((shop: Shop) => Worker)[] = [
  startAssetKeeper,
  startLookSweeper,
  startPurger,
  startSessionSweeper,
  startCartSweeper,
  startJobWorker,
  startSampler,
  startShoppers,
  startLabRunner,
];
