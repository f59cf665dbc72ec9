// Next.js lets a render join a `'use cache'` call that another request began earlier, and does not tell the handler.
// But it does copy a value's tags to every value that is made from it. So the inner value's stamp travels as a tag.
import type { Stamp } from "../memory/history.ts";

const PREFIX = "~stamp:";

export const stampTag = ({ epoch, position }: Stamp): string => `${PREFIX}${epoch}:${position}`;

export const withoutStamps = (tags: readonly string[]): string[] => tags.filter((tag) => !tag.startsWith(PREFIX));

/** The oldest of a load's own stamp and those among its tags. A stamp with no epoch is never current. */
export function oldestStamp({ epoch, position }: Stamp, tags: readonly string[]): Stamp {
  const oldest = { epoch, position };
  for (const tag of tags) {
    if (!tag.startsWith(PREFIX)) continue;
    const [innerEpoch, innerPosition] = tag.slice(PREFIX.length).split(":");
    if (innerEpoch !== epoch) oldest.epoch = "";
    else oldest.position = Math.min(oldest.position, Number(innerPosition));
  }
  return oldest;
}
