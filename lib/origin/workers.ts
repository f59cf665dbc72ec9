import type { Worker } from "@cho-pho/cache/util";
import { startSessionSweeper } from "@/lib/accounts/sweeper";
import { startPictureFetcher } from "@/lib/admin/pictures/fetcher";
import { startSocialImageSweeper } from "@/lib/catalog/social/images";
import { startCartSweeper } from "@/lib/checkout/cart/sweeper";
import { startPaymentWorkers } from "@/lib/checkout/payments/worker";
import { startImportWorker } from "@/lib/import/worker";
import { startMailSweeper, startMailWorker } from "@/lib/mail/worker";
import { startSaleSweeper } from "@/lib/price-jobs/sweeper";
import { startJobWorker } from "@/lib/price-jobs/worker";
import { startAssetKeeper } from "./assets";
import type { Services } from "./services";

/** The background work of every origin. Each must be safe to run on many origins at once. */
export function startWorkers(services: Services): Worker[] {
  const { sql, log } = services;
  const jobs = startJobWorker(services, log);
  const imports = startImportWorker(services, log);
  services.wakeJobs = () => {
    jobs.wake();
    imports.wake();
  };
  return [
    jobs,
    imports,
    startMailWorker(services, log),
    startMailSweeper(sql, log),
    ...startPaymentWorkers(services),
    startPictureFetcher({ ...services, hosts: services.settings.PICTURE_HOSTS }),
    ...[startAssetKeeper, startSocialImageSweeper, startSessionSweeper, startCartSweeper, startSaleSweeper].map(
      (start) => start(sql, log),
    ),
  ];
}
