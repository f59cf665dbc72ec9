import { loop, type Worker } from "@cho-pho/cache/util";
import { sweepSessions } from "@/lib/accounts/sessions";
import { pictureQueue } from "@/lib/admin/pictures/fetcher";
import { sweepSocialImages } from "@/lib/catalog/social/images";
import { sweepCarts } from "@/lib/checkout/cart/edit";
import { startPaymentWorkers } from "@/lib/checkout/payments/worker";
import { importQueue, sweepImportChanges } from "@/lib/import/worker";
import { deleteOldMail } from "@/lib/mail/queue";
import { startMailWorker } from "@/lib/mail/worker";
import { startWorker } from "@/lib/platform/worker";
import { sweepSales } from "@/lib/price-jobs/sweeper";
import { priceJobQueue } from "@/lib/price-jobs/worker";
import { sweepAssets } from "./assets";
import type { Services } from "./services";

const HOUR_MS = 3_600_000;

/** The background work of every origin. Each must be safe to run on many origins at once. */
export function startWorkers(services: Services): Worker[] {
  const { sql, log } = services;
  const jobs = startWorker(log, priceJobQueue(services, log));
  const imports = startWorker(log, importQueue(services));
  services.wakeJobs = () => {
    jobs.wake();
    imports.wake();
  };
  let sweptToId = 0;
  return [
    jobs,
    imports,
    startMailWorker(services, log),
    ...startPaymentWorkers(services),
    startWorker(log, pictureQueue({ ...services, hosts: services.settings.PICTURE_HOSTS })),
    loop(log, "asset keeper", HOUR_MS, () => sweepAssets(sql)),
    loop(log, "social image sweeper", HOUR_MS, () => sweepSocialImages(sql)),
    loop(log, "mail sweeper", HOUR_MS, () => deleteOldMail(sql)),
    loop(log, "import sweeper", HOUR_MS, () => sweepImportChanges(sql)),
    loop(log, "session sweeper", HOUR_MS, () => sweepSessions(sql)),
    loop(log, "cart sweeper", 60_000, () => sweepCarts(sql)),
    // A step every ten seconds is a pass over 48,000 products in 80 minutes.
    loop(log, "sale sweeper", 10_000, async () => {
      sweptToId = (await sweepSales(sql, sweptToId)) ?? 0;
    }),
  ];
}
