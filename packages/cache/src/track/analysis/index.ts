import { identifier, literal, type Sql } from "../../postgres/connect.ts";
import type { StatementText } from "../sql-text.ts";
import { type Catalog, Unfollowable } from "./catalog.ts";
import { chooseFilters, type Filter } from "./filters.ts";
import { parameterSql } from "./keys.ts";
import { bytesOf, type Node, nodesOf, parseTree } from "./node-tree.ts";
import { type Scan, Scans } from "./scans.ts";

/** What a query's text reads, whatever its parameters. */
export interface Analysis {
  scans: Scan[];
  /** For the scans that read only some rows. Each comes after those that it joins to. */
  filters: Filter[];
}

export const textOf = ({ pieces }: StatementText): string =>
  pieces
    .map((piece) => (typeof piece === "number" ? `$${piece}` : piece))
    .join("")
    .trim();

/** Has PostgreSQL parse the statement under the app's search path, without running it. */
export async function parse(
  sql: Sql,
  statement: StatementText,
  types: readonly number[],
  schemas: string[],
): Promise<Node> {
  const path = literal(schemas.map(identifier).join());
  const ask = async <T>(call: string): Promise<T> =>
    (await sql.unsafe<[{ answer: T }]>(`SELECT ${call} AS answer`))[0].answer;
  const inferred =
    statement.pieces.length > 1
      ? await ask<string[]>(
          `to_json(cho_pho_cache.parameter_types(${literal(textOf(statement))}, '{${types}}', ${path}))`,
        )
      : [];
  const body = statement.pieces.map((piece) =>
    typeof piece === "number" ? parameterSql(piece, inferred[piece - 1] as string) : piece,
  );
  const tree = await ask<string>(`cho_pho_cache.parse(${literal(`SELECT -7; ${body.join("")}`)}, ${path})`);
  const [canary, query] = nodesOf(parseTree(tree)).flat() as [Node, Node];
  // Constants are in the server's own byte order and word size.
  if (bytesOf(nodesOf(canary.targetList)[0]?.expr as Node).toString("hex") !== "f9ffffffffffffff")
    throw new Unfollowable("this build of PostgreSQL stores constants in an unknown form");
  return query;
}

export function analyse(query: Node, catalog: Catalog): Analysis {
  const { scans, selects } = new Scans(catalog, query);
  return { scans, filters: chooseFilters(selects, catalog) };
}
