export { launchChromium } from "./support/chromium.ts";
export { eventually } from "./support/eventually.ts";
export { postgresProgram, startPostgres, startRedis } from "./support/launcher.ts";
export { startLink } from "./support/link.ts";
export { cleanEnv, freePort, removeDir, tempDir } from "./support/machine.ts";
export { startMockSite } from "./support/mock-site.ts";
export { startRedisCluster } from "./support/redis-cluster.ts";
export { ScriptedOrigin } from "./support/scripted-origin.ts";
