import { type RenderRequest, renderSocialImage } from "./render";

// The child process of `images.ts`. It ends on any error, and when its origin does.
process.on("message", async (request: RenderRequest) => {
  process.send?.(await renderSocialImage(request));
});
