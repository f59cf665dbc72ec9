import { adminApiFor } from "@/app/_handlers/admin";
import { cancelJob } from "@/lib/price-jobs/reverse";

export const POST = adminApiFor("job", async (_, { id, ...services }, admin) =>
  Response.json(await cancelJob(services, id, admin.name)),
);
