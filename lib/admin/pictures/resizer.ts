import type { PictureSize } from "@/db/catalog/picture-files";
import { childProgram } from "@/lib/platform/child-program";
import { Problem } from "@/lib/platform/http/problem";

export type PictureFiles = Record<PictureSize, Buffer>;
export type Resized = PictureFiles | { status: number; detail: string };

/** Makes the sizes that pages use. A file that is no usable picture is a Problem. */
export type ResizePicture = (file: Buffer) => Promise<PictureFiles>;

/** A large photo takes hundreds of megabytes to decode, and a broken one can crash the decoder, so a child does it. */
export function pictureResizer(): ResizePicture {
  const resize = childProgram<Buffer, Resized>("picture-resizer", 30_000);
  return async (file) => {
    const resized = await resize(file).catch((cause): never => {
      throw Object.assign(new Problem(503, "The picture could not be resized. Try again, or send a smaller one."), {
        cause,
      });
    });
    if ("status" in resized) throw new Problem(resized.status, resized.detail);
    return resized;
  };
}
