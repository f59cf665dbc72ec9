import { renderSocialImage } from "./render";
import type { RenderRequest } from "./renderer";

// The child process of `renderer.ts`. It ends on any error, and when its origin does.
process.on("message", async (request: RenderRequest) => {
  process.send?.(await renderSocialImage(request));
});
