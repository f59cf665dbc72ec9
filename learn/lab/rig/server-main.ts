/** The process that `startRemote` forks. It ends when its parent does. */
import type { Call, Reply } from "./remote";
import { Server } from "./server";

const server = new Server();

process.on("disconnect", () => process.exit());
process.on("message", async ({ id, method, args }: Call) => {
  const reply: Reply = { id };
  try {
    reply.value = await Reflect.apply(server[method], server, args);
  } catch (error) {
    reply.error = (error as Error).message;
  }
  process.send?.(reply);
});
