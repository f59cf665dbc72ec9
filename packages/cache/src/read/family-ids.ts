import { hash } from "node:crypto";
import type { FamilyOptions } from "../options.ts";

/**
 * Gives each family an id that no other has, and that is the same in every process. A key cannot do that, because it is
 * also a tag, which families may share. So the id is a hash of the family's code, and families that one function made
 * from the same code are numbered in order.
 */
export class FamilyIds {
  readonly #byCode = new Map<string, { count: number; numbers: WeakMap<object, number> }>();

  of<Id, Value>({ version, key, variant, tags, load }: FamilyOptions<Id, Value>): string {
    const code = [version, key, variant, tags, load].join("\n");
    const alike = this.#byCode.get(code) ?? { count: 0, numbers: new WeakMap() };
    const number = alike.numbers.get(load) ?? alike.count++;
    alike.numbers.set(load, number);
    this.#byCode.set(code, alike);
    return `${version}.${hash("sha256", `${number} ${code}`, "base64url").slice(0, 8)}`;
  }
}
