import { NEW_PRICE } from "../../rig/database";
import { type Scene, STEPS_PER_TTL } from "./scene";

interface Race {
  name: string;
  way: "plain" | "shop";
  play(scene: Scene): Promise<unknown>;
}

const BETWEEN_PRICE = 114_000;

/** The price changes once `share` of the key's life has passed. */
export async function changeUnannounced(scene: Scene, share: number): Promise<void> {
  await scene.step("A reader caches the old price", scene.read, share * STEPS_PER_TTL);
  await scene.step("The writer commits, and tells no one", () => scene.commit(NEW_PRICE), 0);
}

/** The start of the race that deleting after the commit cannot win. Returns the reader's next move. */
async function overtakeReader(scene: Scene): Promise<() => Promise<unknown>> {
  const store = await scene.step("A reader misses, and loads the old price", scene.readSlowly);
  await scene.step("The writer commits, then deletes the key", () => scene.commit(NEW_PRICE).then(scene.delete));
  return store;
}

export const RACES = {
  none: { name: "No invalidation", way: "plain", play: (scene) => changeUnannounced(scene, 0.5) },
  deleteBefore: {
    name: "Delete before commit",
    way: "plain",
    async play(scene) {
      await scene.step("A reader caches the old price", scene.read);
      await scene.step("The writer deletes the key", scene.delete);
      await scene.step("A reader misses, and caches the old price again", scene.read);
      await scene.step("The writer commits", () => scene.commit(NEW_PRICE));
    },
  },
  overwrite: {
    name: "Overwrite in the wrong order",
    way: "plain",
    async play(scene) {
      await scene.step("Writer A commits", () => scene.commit(BETWEEN_PRICE));
      await scene.step("Writer B commits", () => scene.commit(NEW_PRICE));
      await scene.step("B writes its price to Redis", () => scene.overwrite(NEW_PRICE));
      await scene.step("A, running late, writes its price over it", () => scene.overwrite(BETWEEN_PRICE));
    },
  },
  deleteAfter: {
    name: "Delete after commit, slow reader",
    way: "plain",
    play: async (scene) => scene.step("The reader stores what it loaded", await overtakeReader(scene)),
  },
  secondDelete: {
    name: "Second delete, in time",
    way: "plain",
    async play(scene) {
      await scene.step("The reader stores what it loaded", await overtakeReader(scene), 2);
      await scene.step("After a delay, the writer deletes again", scene.delete);
    },
  },
  secondDeleteEarly: {
    name: "Second delete, slower reader",
    way: "plain",
    async play(scene) {
      const store = await overtakeReader(scene);
      await scene.rest(2);
      await scene.step("After the same delay, it deletes again", scene.delete);
      await scene.step("The reader stores what it loaded", store);
    },
  },
  fenced: {
    name: "Fence (the shop)",
    way: "shop",
    async play(scene) {
      const store = await scene.step("A reader takes a lease, loads the old price", scene.readSlowly);
      await scene.step("The writer commits; the relay invalidates the tag", () => scene.commit(NEW_PRICE));
      await scene.step("The reader stores a value older than its tag", store);
    },
  },
} satisfies Record<string, Race>;
