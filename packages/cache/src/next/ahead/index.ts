import { EXPLAIN_HEADER } from "../../explain/report.ts";
import { CONSOLE_LOG, DEFAULT_MEMORY_BYTES } from "../../options.ts";
import type { Entry } from "../../read/entry.ts";
import { loop } from "../../util/loop.ts";
import type { Routing } from "../internals/routing.ts";
import type { Parts } from "../parts.ts";
import type { Ahead } from "./listener.ts";
import { OldFiles } from "./old-files.ts";
import { Replayer } from "./replayer.ts";
import { replaceNotFound } from "./wire.ts";

const DAY_MS = 86_400_000;

/** All that is answered before Next.js is entered: recorded answers, older builds' files, and the polls of `<Live />`. */
export function answerAhead(parts: Parts, routing: Routing, isShareable: (page: Entry) => boolean): Ahead {
  const { cache, values, openPages, memoryBytes = DEFAULT_MEMORY_BYTES } = parts;
  const replayer = memoryBytes > 0 ? new Replayer(values.context, routing, isShareable, memoryBytes) : undefined;
  const oldFiles = new OldFiles(cache.redis, `${parts.namespace}:files`, parts.buildId, parts.distDir);

  // A new epoch may mean that Redis has lost the files.
  let published = "";
  async function publish(): Promise<void> {
    await cache.ready();
    const occasion = `${values.context.history.epoch} ${Math.floor(Date.now() / DAY_MS)}`;
    if (occasion !== published) await oldFiles.publish();
    published = occasion;
  }
  loop(CONSOLE_LOG, "Sharing this build's files", 1000, publish, { graceMs: 5000 });

  return (request, response, next) => {
    // What `explain` reports is gathered as Next.js reads the cache.
    if (request.headers[EXPLAIN_HEADER]) return next();
    if (openPages?.answerPoll(request, response) || replayer?.handle(request, response)) return;
    const { url = "" } = request;
    const prefix = routing.staticPrefixes.find((each) => url.startsWith(each));
    const name = prefix && oldFiles.nameOf(url.slice(prefix.length));
    if (!name) return next();
    // Next.js is asked all the same, because its proxy and its headers apply.
    void oldFiles
      .get(name, request)
      .then((file) => file && replaceNotFound(response, ...file))
      .catch(() => {})
      .then(next);
  };
}
