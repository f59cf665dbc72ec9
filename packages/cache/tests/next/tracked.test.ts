import { trackedTests } from "./tracked.ts";

await trackedTests({ cacheComponents: false });
