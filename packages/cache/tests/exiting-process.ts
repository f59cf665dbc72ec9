// Ends as Next.js does, with process.exit and no call of close.
import { setTimeout as sleep } from "node:timers/promises";
import { Cache } from "../src/index.ts";

const cache = new Cache({ namespace: "goodbye" });
while (!cache.status.fresh) await sleep(5);
process.on("message", () => process.exit());
process.send("ready");
