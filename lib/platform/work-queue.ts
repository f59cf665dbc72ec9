import { type Limits, Loader } from "@/lib/cache/loader";
import { singly } from "@/lib/catalog/singly";
import { perShop, type Shop } from "@/lib/origin/services";

type Task<Result> = () => Promise<Result>;

/** Runs a task in its turn. Tasks of one name that are waiting together run once. */
export type Lane = <Result>(shop: Shop, name: string, task: Task<Result>) => Promise<Result>;

/** For costly work that any visitor can ask for. It takes a few connections at most, and the excess gets a 503. */
export function lane(name: string, limits: Omit<Limits, "batchSize">): Lane {
  const { load, batchSize } = singly((task: Task<unknown>) => task());
  const loader = perShop(name, () => new Loader(load, { ...limits, batchSize }));
  return <Result>(shop: Shop, taskName: string, task: Task<Result>) =>
    loader(shop).load(taskName, task) as Promise<Result>;
}
