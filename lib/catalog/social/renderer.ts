import { childProgram } from "@/lib/platform/child-program";
import type { Brand } from "./path";

export interface RenderRequest {
  name: string;
  picture: Buffer;
  brand: Brand;
  logo?: Buffer;
}

/** Renders a social image. @vercel/og blocks the event loop and never gives its memory back, so a child does it. */
export const renderInChild: (request: RenderRequest) => Promise<Buffer> = childProgram("image-renderer", 20_000);
