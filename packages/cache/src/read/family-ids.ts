import { hash } from "node:crypto";
import type { FamilyOptions } from "../options.ts";

/** What a key function makes of a made-up id, which shows a prefix that it has closed over. */
function sample<Id>(name: ((id: Id) => string) | undefined): string | undefined {
  try {
    return name?.(0 as Id);
  } catch {
    return undefined;
  }
}

/**
 * Gives each family an id that no other has, and that is the same in every process. A key cannot do that, because it is
 * also a tag, which families may share. So the id is a hash of the family's code and of a sample key. Families that one
 * factory made with the same keys are numbered in order.
 */
export class FamilyIds {
  readonly #byCode = new Map<string, { count: number; numbers: WeakMap<object, number> }>();

  of<Id, Value>({ version, key, variant, tags, load }: FamilyOptions<Id, Value>): string {
    const code = [version, key, variant, tags, load, sample(key), sample(variant)].join("\n");
    const alike = this.#byCode.get(code) ?? { count: 0, numbers: new WeakMap() };
    const number = alike.numbers.get(load) ?? alike.count++;
    alike.numbers.set(load, number);
    this.#byCode.set(code, alike);
    return `${version}.${hash("sha256", `${number} ${code}`, "base64url").slice(0, 8)}`;
  }
}
