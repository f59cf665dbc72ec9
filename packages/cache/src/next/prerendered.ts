import type { BuildNote } from "./build-note.ts";
import {
  asPlaceholder,
  type BuildOutput,
  type CacheControl,
  type CacheHandlerContext,
  type Data,
  type GetContext,
  isPathTag,
  nextNow,
  pathOf,
  pathTag,
} from "./internals/pages.ts";
import type { Outage } from "./outage.ts";
import type { RevalidatedPaths } from "./revalidated-paths.ts";
import { listedTags } from "./tags.ts";

export interface BuiltPage {
  value: Data;
  cacheControl: CacheControl | undefined;
  ageMs: number;
  /** False if the store that knows of `revalidatePath` did not answer. */
  isConfirmed: boolean;
}

/**
 * The build's pages. One that has no tag of the app's is kept until its path is revalidated or its time is up, so that
 * it needs none of its files at run time. One with a tag is rendered again, as a row may have changed unseen.
 */
export class Prerendered {
  /** The pages of which this process has seen a later version. */
  readonly #replaced = new Set<string>();

  constructor(
    readonly output: BuildOutput,
    private readonly note: BuildNote,
    private readonly paths: RevalidatedPaths,
    private readonly outage: Outage,
    private readonly isFresh: () => boolean,
  ) {}

  markReplaced(key: string): void {
    if (this.output.has(key)) this.#replaced.add(key);
  }

  async get(key: string, context: GetContext, handler: CacheHandlerContext): Promise<BuiltPage | undefined> {
    const built = this.output.has(key) && !this.#replaced.has(key) && (await this.output.read(key, context, handler));
    if (!built) return undefined;
    const { value, cacheControl } = built;
    const ageMs = Math.max(nextNow() - built.lastModified, 0);
    const tags = [pathTag(pathOf(key)), ...listedTags(value)];
    const isExpired = ageMs >= (cacheControl?.expire ?? Number.POSITIVE_INFINITY) * 1000;
    const hasReadRows = !tags.every(isPathTag) || (context.kind === "PAGES" && this.note.hasTrackedPages);
    const hasChanged = isExpired || hasReadRows || (await this.#isRevalidated(tags));
    const placeholder = hasChanged === false ? undefined : asPlaceholder(key, value, context);
    if (placeholder) return { value: placeholder, cacheControl: undefined, ageMs: 0, isConfirmed: true };
    if (!hasChanged) return { value, cacheControl, ageMs, isConfirmed: hasChanged === false };
    this.#replaced.add(key);
    return undefined;
  }

  /** Undefined if that cannot be known now. */
  async #isRevalidated(tags: string[]): Promise<boolean | undefined> {
    if (!this.isFresh() && (await this.outage.isDown())) return undefined;
    return this.paths.anySince(tags, this.note.builtAt).catch(() => undefined);
  }
}
