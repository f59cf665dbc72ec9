import { createHash } from "node:crypto";
import type { Transaction } from "./client";

/** The SQL of each function and view, by its name. */
export type Definitions = Map<string, string>;

/** Each name after those that its SQL mentions, since PostgreSQL looks some of them up as it creates a function. */
function inOrderOfUse(definitions: Definitions): Definitions {
  const ordered: Definitions = new Map();
  const seen = new Set<string>();
  function visit(name: string): void {
    const text = definitions.get(name);
    if (!text || seen.has(name)) return;
    seen.add(name);
    for (const word of text.replace(/--.*/g, "").split(/\W+/)) visit(word);
    ordered.set(name, text);
  }
  for (const name of definitions.keys()) visit(name);
  return ordered;
}

/**
 * Replaces only the functions and views whose SQL has changed, because replacing one empties the cache. Returns their
 * names. Each has the hash of its SQL as its comment, so one that a migration has dropped is made again.
 */
export async function applyDefinitions(tx: Transaction, definitions: Definitions): Promise<string[]> {
  const comments = await tx<{ comment: string }[]>`
    SELECT obj_description(oid, 'pg_proc') AS comment FROM pg_proc WHERE pronamespace = current_schema()::regnamespace
    UNION SELECT obj_description(oid, 'pg_class') FROM pg_class WHERE relnamespace = current_schema()::regnamespace`;
  const replaced: string[] = [];
  for (const [name, text] of inOrderOfUse(definitions)) {
    const hash = createHash("sha256").update(text).digest("hex");
    if (comments.some(({ comment }) => comment === hash)) continue;
    const kind = /^CREATE OR REPLACE VIEW/m.test(text) ? "VIEW" : "FUNCTION";
    await tx.unsafe(`${text};\nCOMMENT ON ${kind} ${name} IS '${hash}'`).simple();
    replaced.push(name);
  }
  return replaced;
}
