// The one place where these tests lean on the repository around them: it knows how to start real servers.
export { postgresPrograms } from "@/lib/system/cluster";
export { freePort } from "@/lib/system/ports";
export { startPostgres } from "@/lib/system/postgres";
export { startRedis } from "@/lib/system/redis";
export { launchChromium } from "@/tests/support/chromium";
export { eventually } from "@/tests/support/eventually";
export { cleanEnv, removeDir, tempDir } from "@/tests/support/launch";
export { startLink } from "@/tests/support/link";
export { startMockSite } from "@/tests/support/mock-site";
export { startRedisCluster } from "@/tests/support/redis-cluster";
export { ScriptedOrigin } from "@/tests/support/scripted-origin";
