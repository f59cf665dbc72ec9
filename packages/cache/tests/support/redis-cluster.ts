import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Redis } from "ioredis";
import { newPassword, type Server, startRedis } from "./launcher.ts";
import { freePort } from "./machine.ts";

export interface ClusterNode {
  id: string;
  port: number;
  admin: Redis;
  server: Server;
}

export interface RedisCluster {
  /** For REDIS_URL. */
  url: string;
  nodes: ClusterNode[];
  masters(): Promise<ClusterNode[]>;
  /** The master that holds a key now. */
  owner(key: string): Promise<ClusterNode>;
  /** Moves the slots of these keys, with all that is in them, to the master after the first key's. */
  reshard(keys: string[]): Promise<void>;
  /** Kills a master, and resolves once its replica has taken over. The dead node then comes back as a replica. */
  failOver(master: ClusterNode): Promise<void>;
  stop(): Promise<void>;
}

const SLOTS = 16_384;

async function until(holds: () => Promise<boolean>): Promise<void> {
  const signal = AbortSignal.timeout(90_000);
  while (!(await holds().catch(() => false))) await sleep(50, null, { signal });
}

/** Three masters with a replica each, in `dir`. It resolves once a failover is possible. */
export async function startRedisCluster(dir: string): Promise<RedisCluster> {
  const password = newPassword();
  const nodes = await Promise.all(
    Array.from({ length: 6 }, async (_, at) => {
      const [port, busPort] = [await freePort(), await freePort()];
      const args = ["--cluster-enabled", "yes", "--cluster-port", String(busPort), "--cluster-node-timeout", "1500"];
      args.push("--masterauth", password, "--repl-diskless-sync-delay", "0", "--cluster-replica-validity-factor", "0");
      const restart = () => startRedis({ dir: join(dir, `node-${at}`), password, port, args });
      const server = await restart();
      const admin = new Redis(server.url, { maxRetriesPerRequest: 0 }).on("error", () => {});
      return { id: String(await admin.cluster("MYID")), port, busPort, admin, server, restart };
    }),
  );
  const says = async (node: ClusterNode, section: string, text: string): Promise<boolean> =>
    String(await (section === "cluster" ? node.admin.cluster("INFO") : node.admin.info(section))).includes(text);
  const everyNode = (holds: (node: ClusterNode) => Promise<boolean>): Promise<void> =>
    until(async () => (await Promise.all(nodes.map(holds))).every(Boolean));
  const healthy = (): Promise<void> =>
    everyNode(async (node) => {
      const view = String(await node.admin.cluster("NODES"));
      const linked = !(await says(node, "replication", "master_link_status:down"));
      return linked && view.match(/slave/g)?.length === 3 && !/fail/.test(view) && says(node, "cluster", "state:ok");
    });

  for (const [at, { admin }] of nodes.slice(0, 3).entries()) {
    await admin.call("CLUSTER", "SET-CONFIG-EPOCH", at + 1);
    await admin.call("CLUSTER", "ADDSLOTSRANGE", Math.floor((at * SLOTS) / 3), Math.floor(((at + 1) * SLOTS) / 3) - 1);
  }
  for (const [at, { admin }] of nodes.entries())
    for (const { port, busPort } of nodes.slice(at + 1))
      await admin.call("CLUSTER", "MEET", "127.0.0.1", port, busPort);
  for (const [at, { admin }] of nodes.slice(3).entries())
    await until(async () => (await admin.cluster("REPLICATE", nodes[at]?.id ?? "")) === "OK");
  await healthy();

  /** Resolves once every node has the same view of each master's epoch and slots. */
  const agreed = (): Promise<void> =>
    until(async () => {
      const views = await Promise.all(nodes.map(({ admin }) => admin.cluster("NODES")));
      const claims = (view: unknown): string =>
        String(
          String(view)
            .match(/\d+ connected \d.*/g)
            ?.sort(),
        );
      return new Set(views.map(claims)).size === 1;
    });

  async function masters(): Promise<ClusterNode[]> {
    const isMaster = await Promise.all(
      nodes.map((node) => says(node, "replication", "role:master").catch(() => false)),
    );
    return nodes.filter((_, at) => isMaster[at]);
  }

  /** Every other master answers with a redirection. */
  const owner = async (key: string): Promise<ClusterNode> =>
    Promise.any((await masters()).map((node) => node.admin.exists(key).then(() => node)));

  return {
    url: `redis+cluster://:${password}@${nodes.map(({ port }) => `127.0.0.1:${port}`).join()}`,
    nodes,
    masters,
    owner,
    async reshard(keys) {
      const all = await masters();
      // A master that takes a slot raises its epoch without asking. If two do so in quick succession, each can end up
      // believing that the other has a slot. So one master takes them all, and the news spreads before anything else moves.
      const to = all[(all.indexOf(await owner(keys[0] as string)) + 1) % all.length] as ClusterNode;
      await agreed();
      for (const key of keys) {
        const from = await owner(key);
        if (from === to) continue;
        const slot = await from.admin.cluster("KEYSLOT", key);
        await to.admin.cluster("SETSLOT", slot, "IMPORTING", from.id);
        await from.admin.cluster("SETSLOT", slot, "MIGRATING", to.id);
        const inSlot = (await from.admin.cluster("GETKEYSINSLOT", slot, 10_000)) as string[];
        if (inSlot.length > 0)
          await from.admin.call("MIGRATE", "127.0.0.1", to.port, "", 0, 5000, "AUTH", password, "KEYS", ...inSlot);
        for (const node of new Set([to, from, ...all])) await node.admin.cluster("SETSLOT", slot, "NODE", to.id);
      }
      await agreed();
    },
    async failOver(master) {
      const node = nodes.find(({ id }) => id === master.id) as (typeof nodes)[number];
      process.kill(node.server.pid, "SIGKILL");
      await node.server.stop();
      await until(async () => (await masters()).length === 3);
      node.server = await node.restart();
      await healthy();
    },
    async stop() {
      for (const { admin } of nodes) admin.disconnect();
      await Promise.all(nodes.map(({ server }) => server.stop()));
    },
  };
}
