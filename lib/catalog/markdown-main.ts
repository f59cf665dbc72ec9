import { renderText } from "./markdown";

// The child process of `text-pages.ts`. It ends when its origin does.
process.on("message", ([title, body]: [string, string]) => process.send?.(renderText(title, body)));
