import { type Command, InvalidArgumentError } from "commander";
import { createProgram } from "./program";

/** Loads a command's code only when it runs, so that no command pays for another's imports. */
function lazily<Args extends unknown[]>(load: () => Promise<{ run(...args: Args): Promise<unknown> }>) {
  return async (...args: Args): Promise<void> => void (await (await load()).run(...args));
}

function parseCount(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("It must be a whole number of at least 1.");
  return Number(text);
}

export const program: Command = createProgram("cho-pho")
  .enablePositionalOptions()
  .addHelpText("after", "\nSettings come from the environment and from .env in the current folder.");

/** A command without a description serves a script or a container, and is left out of the help. */
function command(usage: string, description = ""): Command {
  return program.command(usage, { hidden: !description }).description(description);
}

/** A command that hands all of its arguments to another parser. */
function forwarding(name: string, description?: string): Command {
  return command(`${name} [arguments...]`, description).helpOption(false).allowUnknownOption().passThroughOptions();
}

command("start", "Run the whole stack: PostgreSQL, Redis, origins and edge")
  .option("--dev", "reload on every change of the source")
  .action(lazily(() => import("./commands/start")));
command("serve", "Run one origin, on DATABASE_URL and REDIS_URL").action(lazily(() => import("./commands/serve")));
forwarding("inspect", "Say who may cache a URL, and find dangers").action(lazily(() => import("./commands/inspect")));
forwarding("audit", "Crawl a site, and find faults in its caching").action(lazily(() => import("./commands/audit")));
forwarding("lab", "Run a caching experiment, or list them").action(lazily(() => import("./commands/lab")));
command("import <file>", "Import a catalogue: Shopify's, WooCommerce's or a plain sheet")
  .option("--dry-run", "say what would change, and change nothing")
  .option("--overwrite", "let the edits in an export replace values that are newer than it")
  .option("--url <url>", "a shop that runs elsewhere, whose token is in ADMIN_TOKEN")
  .action(lazily(() => import("./commands/import")));
command("undo-import <id>", "Undo an import, and leave later edits alone")
  .option("--url <url>", "a shop that runs elsewhere, whose token is in ADMIN_TOKEN")
  .action(async (id, options) => (await import("./commands/import")).undo(id, options));
command("edge", "Run one edge, in front of ORIGIN_URLS").action(lazily(() => import("./commands/edge")));
command("setup", "Migrate the database, and seed it if it is empty").action(lazily(() => import("./commands/setup")));
command("build", "Build whatever has changed in a checkout").action(async () =>
  (await import("./build/build")).build(),
);
command("backup [path]", "Write the local stack's database to a file, or to a dated file in a folder")
  .option("--keep <count>", "then remove all but this many of the folder's dated backups", parseCount)
  .action(lazily(() => import("./backup/backup")));
command("restore <file>", "Replace it with a backup, keeping the old one aside").action(
  lazily(() => import("./backup/restore")),
);
command("secrets <folder>")
  .requiredOption("--postgres <host:port>")
  .requiredOption("--redis <host:port>")
  .action(lazily(() => import("./commands/secrets")));
command("install-programs").action(async () =>
  (await import("@/lib/system/install")).ensurePrograms(["postgres", "redis", "varnish", "varnish-modules"]),
);
// A TypeScript file of the checkout, such as the benchmarks. Coming through here has installed the packages.
forwarding("script").action(async (args) => (await import("@/lib/system/run")).runTool("tsx", args));
forwarding("test").action(lazily(() => import("./commands/test")));
