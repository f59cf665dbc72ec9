import type { FamilyOptions } from "@cho-pho/cache";
import { type Limits, Loader } from "@cho-pho/cache/util";

type Task<Result> = () => Promise<Result>;

/** Runs a task in its turn. Tasks of one name that are waiting together run once. */
export type WorkQueue = <Result>(name: string, task: Task<Result>) => Promise<Result>;

/** For costly work that any visitor can ask for. It takes a few connections at most, and the excess gets a 503. */
export function workQueue(limits: Omit<Limits, "batchSize">): WorkQueue {
  const { load, batchSize } = loadOneByOne((task: Task<unknown>) => task());
  const loader = new Loader(load, { ...limits, batchSize });
  return <Result>(name: string, task: Task<Result>) => loader.load(name, task) as Promise<Result>;
}

/** The options for values that each take a query of their own. */
export function loadOneByOne<Id, Value>(
  load: (id: Id) => Promise<Value>,
): Required<Pick<FamilyOptions<Id, Value>, "load" | "batchSize">> {
  return {
    batchSize: 1,
    load: async (ids) => new Map(await Promise.all(ids.map(async (id) => [id, await load(id)] as const))),
  };
}
