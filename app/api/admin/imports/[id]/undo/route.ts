import { adminApiFor } from "@/app/_handlers/admin";
import { undoImport } from "@/lib/import/undo/run";

export const POST = adminApiFor("import", async (_, { id, ...services }, admin) => {
  const undoing = await undoImport(services, id, admin.name);
  services.wakeJobs();
  return Response.json(undoing, { status: 202 });
});
