import type { Commission } from "./painter";
import { renderSocialImage } from "./render";

// The child process of `painter.ts`. It ends on any error, and when its origin does.
process.on("message", async ({ name, picture }: Commission) => {
  process.send?.(await renderSocialImage(name, picture));
});
