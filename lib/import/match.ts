import { describePlace, excerpt, type Place, type Report, Unreadable } from "@/lib/spreadsheets/report";
import { foldSku } from "@/lib/spreadsheets/text";
import { digest, idInHandle, oneLine, optionsKey } from "./names";
import { isKnownByName, type Stored, type StoredGroup, slugChoices } from "./stored";
import type { Item, ProductRow, Variant } from "./types";

export interface Pair {
  variant: Variant;
  /** Undefined if the variant is new. */
  product?: ProductRow;
  /** The SKU that it is to have. */
  sku: string;
}

/** An item, with the rows of the shop that it means. */
export interface Match {
  item: Item;
  pairs: Pair[];
  group?: StoredGroup;
  /** The slug that its group is to have. Undefined for a product that has no group, and needs none. */
  slug?: string;
  /** The group's products that the file does not name anywhere. */
  leftovers: ProductRow[];
  /** The groups that its products move out of. */
  vacated: StoredGroup[];
}

/** Matches the items of one file, and remembers what each has taken, so that no two take the same. */
export class Matcher {
  readonly #skus: Set<string>;
  readonly #handles: Set<string | undefined>;
  /** A product by its id, or a new SKU by its fold. */
  readonly #claims = new Map<number | string, Place>();
  readonly #claimedGroups = new Set<number>();
  readonly #newSlugs = new Set<string>();

  constructor(
    items: Item[],
    readonly skusByName: Map<string | undefined, string[]>,
    readonly report: Report,
  ) {
    this.#skus = new Set(items.flatMap(({ variants }) => variants.flatMap(({ sku }) => (sku ? foldSku(sku) : []))));
    this.#handles = new Set(items.map(({ handle }) => handle));
    // These are never matched, and yet no other row may mean their variants.
    for (const variant of items.flatMap((item) => (item.isUnedited ? item.variants : []))) {
      if (variant.exported) this.#claims.set(variant.exported.id, variant);
    }
  }

  match(item: Item, stored: Stored): Match | undefined {
    const handled = stored.groupsBySlug.get(item.handle);
    const byOptions = new Map(handled?.members.toReversed().map((member) => [optionsKey(member.options), member]));
    const pairs = item.variants.flatMap(
      (variant) => this.report.attempt(variant, () => this.#pair(item, variant, byOptions, stored)) ?? [],
    );
    if (pairs.length === 0 && !handled?.members.length) {
      if (item.variants.length === 0)
        this.report.skip(item, item.name ?? item.handle ?? "", "has no variant with a price");
      return undefined;
    }

    // Such a handle only stands in for a slug that the product does not have.
    const isStandIn = !handled && pairs.some(({ product }) => product && product.id === idInHandle(item.handle));
    const handle = isStandIn ? undefined : item.handle;
    const homes = [...new Set(pairs.flatMap(({ product }) => stored.groupsById.get(product?.groupId ?? null) ?? []))];
    const isFree = ({ id, slug }: StoredGroup): boolean => !this.#handles.has(slug) && !this.#claimedGroups.has(id);
    const group = handled ?? (handle || item.optionNames ? homes.find(isFree) : homes[0]);
    if (group) this.#claimedGroups.add(group.id);
    if (handle) for (const home of homes) if (home !== handled) this.#checkMove(item, pairs, home);

    const needsGallery = item.pictures.length > 1 || item.pictures[0]?.alt;
    const needsGroup =
      pairs.some(({ product }) => product?.groupId !== null) || item.optionNames?.length || needsGallery;
    return {
      // Option names say nothing without a variant to give them values.
      item: pairs.length > 0 ? item : { ...item, optionNames: undefined },
      pairs,
      group,
      slug: handle ?? group?.slug ?? (needsGroup ? this.#newSlug(item, stored) : undefined),
      leftovers: group?.members.filter((member) => this.#isUnnamed(member)) ?? [],
      vacated: homes.filter((home) => home !== group && !this.#handles.has(home.slug)),
    };
  }

  #isUnnamed({ id, sku }: ProductRow): boolean {
    return !this.#claims.has(id) && !this.#skus.has(foldSku(sku));
  }

  /** By its export; else by SKU; else by handle and option values; else by the SKU that an earlier import gave it; else by its name. */
  #find(item: Item, variant: Variant, byOptions: Map<string, ProductRow>, stored: Stored): ProductRow | undefined {
    const bySku = stored.product(variant.sku);
    const exported = stored.product(variant.presentSku);
    if (exported && bySku && exported !== bySku) throw new Unreadable(bySku.sku, "is the SKU of another variant");
    if (exported ?? bySku) return exported ?? bySku;
    const guesses = [byOptions.get(optionsKey(variant.options ?? [])), stored.product(variant.generatedSku)];
    // An export without baselines still has the id in its handle. The name shows that it is this shop's.
    const standIn = stored.productsById.get(idInHandle(item.handle));
    if (standIn?.groupId === null && oneLine(standIn.name) === item.name) guesses.push(standIn);
    if (isKnownByName(item) && !guesses.some(Boolean)) {
      const [sku, other] = this.skusByName.get(item.name) ?? [];
      if (other) throw new Unreadable(item.name ?? "", "is the name of several products; add a SKU column");
      guesses.push(stored.product(sku));
    }
    // A row without a SKU keeps a product that another row has taken, so that the two are reported as one twice over.
    return guesses.find(
      (guess) => guess && (variant.sku ? this.#isUnnamed(guess) : !this.#skus.has(foldSku(guess.sku))),
    );
  }

  #pair(item: Item, variant: Variant, byOptions: Map<string, ProductRow>, stored: Stored): Pair | undefined {
    const product = this.#find(item, variant, byOptions, stored);
    const label =
      variant.sku ??
      ([item.name ?? item.handle ?? [], variant.options ?? []].flat().join(", ") || (variant.generatedSku ?? ""));
    if (!product && variant.price === undefined)
      return void this.report.skip(variant, label, "is new, and has no price");
    if (!product && !item.name && byOptions.size === 0) {
      throw new Unreadable(label, "is not in the shop, and a new product needs a name: its own, or its parent's");
    }
    const keepsSku = product && (!variant.sku || (!variant.presentSku && stored.product(variant.sku)));
    let sku = keepsSku ? product.sku : (variant.sku ?? variant.generatedSku ?? "");
    if (!product && !variant.sku) while (this.#skus.has(foldSku(sku))) sku += "-2";
    for (const key of sku === product?.sku ? [product.id] : [foldSku(sku), product?.id ?? []].flat()) {
      const earlier = this.#claims.get(key);
      if (earlier)
        throw new Unreadable(label, `is also in ${describePlace(earlier)}; give each a SKU of its own, or remove one`);
      this.#claims.set(key, variant);
    }
    return { variant, product, sku };
  }

  /** A mistyped SKU must not take a variant away from a product that the file does not even mention. */
  #checkMove(item: Item, pairs: Pair[], home: StoredGroup): void {
    if (this.#handles.has(home.slug) || !home.members.some((member) => !member.archived && this.#isUnnamed(member)))
      return;
    const pair = pairs.find(({ product }) => product?.groupId === home.id);
    this.report.fault(
      pair?.variant ?? item,
      pair?.sku ?? "",
      `is the SKU of a variant of “${excerpt(home.slug)}”; use that handle, or another SKU`,
    );
  }

  #newSlug(item: Item, { groupsBySlug }: Stored): string {
    const choices = slugChoices(item);
    const isFree = (slug: string): boolean =>
      !groupsBySlug.has(slug) && !this.#handles.has(slug) && !this.#newSlugs.has(slug);
    const slug = choices.find(isFree) ?? `${choices[0]}-${digest(`${Date.now()} ${describePlace(item)}`)}`;
    this.#newSlugs.add(slug);
    return slug;
  }
}
