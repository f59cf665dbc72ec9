import { hash } from "node:crypto";

/** All that a social image shows. */
export interface SocialImageContent {
  /** A product's id, or `c` and a category's. */
  subject: string;
  name: string;
  /** The large picture's URL, which holds a hash of its bytes. */
  picture: string;
}

/** Raise it when `render.ts` draws anything differently, so that new bytes get new URLs. */
const DESIGN = 1;

export function socialImagePath({ subject, name, picture }: SocialImageContent): string {
  return `/og/${subject}-${hash("sha256", `${DESIGN} ${picture} ${name}`).slice(0, 16)}.png`;
}
