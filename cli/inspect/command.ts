import { validateHeaderName, validateHeaderValue } from "node:http";
import type { Command } from "commander";
import { z } from "zod";
import type { Fields } from "@/learn/inspect/directives";
import { causeOf, TIMEOUT_MS } from "@/learn/inspect/probe";
import { parseWith } from "../program";
import { printable, printJson } from "./print";

/** The options that `inspect` and `audit` share. */
export interface CheckOptions {
  json?: true;
  timeoutMs: number;
  personal: Fields;
}

const SECONDS = z.coerce
  .number("must be a number of seconds")
  .positive("must be over 0")
  .max(600, "must be at most 600");

/** Exits 1 on a danger and 2 when it cannot ask. Under `--json`, even a bad argument is reported as JSON. */
export async function runCheck<Options extends CheckOptions>(
  program: Command,
  args: string[],
  findsDanger: (url: string, options: Options) => Promise<boolean>,
): Promise<void> {
  function fail(cause: string): void {
    if (args.includes("--json")) printJson({ error: cause });
    else console.error(`cho-pho: cannot ask: ${printable(cause)}`);
    process.exitCode = 2;
  }
  const oneLine = (text: string): string => text.replace(/^error: /, "").replaceAll("\n", " ");
  const collect = (line: string, lines: string[] = []): string[] => [...lines, line];
  await program
    .configureOutput({ outputError: (text) => fail(oneLine(text.trim())) })
    .argument("<url>")
    .option("--header <line>", 'see whether "Name: value" changes a shared response; may be repeated', collect)
    .option("--json", "print JSON")
    .option("--timeout <seconds>", "how long to wait for a response's head", parseWith(SECONDS), TIMEOUT_MS / 1000)
    .action(async (url: string, { header = [], timeout, ...rest }) => {
      const options = { ...rest, timeoutMs: Math.ceil(timeout * 1000), personal: parseHeaders(header) };
      process.exitCode = (await findsDanger(parseUrl(url), options)) ? 1 : 0;
    })
    .parseAsync(args, { from: "user" })
    .catch((error) => fail(causeOf(error)));
}

function parseUrl(text: string): string {
  if (!/^https?:\/\//i.test(text) || !URL.canParse(text))
    throw new Error("the URL must start with http:// or https://");
  const url = new URL(text);
  if (url.username || url.password) throw new Error("the URL holds a password, which the report would print");
  return url.origin + url.pathname + url.search;
}

/** Commander's own errors quote the argument, which here may be a session's cookie. */
function parseHeaders(lines: string[]): Fields {
  const fields = new Map<string, string>();
  for (const line of lines) {
    const [, name = "", value = ""] = /^([^:]*):\s*(.*)$/s.exec(line) ?? [];
    try {
      validateHeaderName(name);
      validateHeaderValue(name, value);
    } catch {
      throw new Error('--header must be one line of the form "Name: value", in Latin letters');
    }
    const key = name.toLowerCase();
    fields.set(key, fields.has(key) ? [fields.get(key), value].join(key === "cookie" ? "; " : ", ") : value);
  }
  return Object.fromEntries(fields);
}
