import { type Catalog, type Column, type Relation, Unfollowable, UnknownRelation } from "./catalog.ts";
import { type Node, nodesOf, parseTree, type Tree, withoutRelabel } from "./node-tree.ts";
import { relationsReadBy } from "./routines.ts";

/** One place where a query reads a table. A self-join, or a view that is used twice, has two. */
export interface Scan {
  /** The table whose tags count. */
  table: Relation;
  /** What the query names: that table, or one of its partitions, whose columns may have other numbers. */
  relation: Relation;
  /** The columns that can affect the result. */
  columns: Set<Column> | "all";
}

/** One `SELECT` of a query. Its expressions name a column by the number of an item in its `FROM`. */
export interface Select {
  query: Node;
  outer: Select | undefined;
  items: Map<string, Scan | Select | undefined>;
  subqueries: Map<Node, Select>;
  usedOutputs: Set<Node>;
}

/** From PostgreSQL's `RTEKind`. */
const [RELATION, SUBQUERY] = ["0", "1"];
const [SELECT_COMMAND, EXISTS_SUBLINK] = ["1", "0"];
/** In `SQLValueFunctionOp`, the clock comes first, from `CURRENT_DATE` to `LOCALTIMESTAMP(n)`. */
const LAST_CLOCK_OP = 8;
const FIRST_USER_OID = 16_384;
const FUNCTION_FIELDS = ["funcid", "opfuncid", "aggfnoid", "winfnoid"];

/**
 * Finds every table that a query reads and the columns that it uses, through views, policies and functions. It visits
 * all fields of all nodes, so syntax that it has never heard of cannot hide a table.
 */
export class Scans {
  readonly scans: Scan[] = [];
  readonly selects: Select[] = [];
  /** The functions, and the tables' policies, that have been or are being visited. They may lead back to themselves. */
  readonly #visited = new Set<string | Relation>();

  constructor(
    private readonly catalog: Catalog,
    query: Node,
  ) {
    this.#useAll(this.#enter(query, undefined));
  }

  /** Visits all but the outputs, which count only if something uses them. */
  #enter(query: Node, outer: Select | undefined): Select {
    if (query.commandType !== SELECT_COMMAND) throw new Unfollowable("it writes");
    const select = newSelect(query, outer);
    this.selects.push(select);
    const { rtable: _, targetList, ...clauses } = query;
    this.#visit(clauses as Node, select, true);
    for (const output of nodesOf(targetList))
      if (output.ressortgroupref !== "0" || query.hasTargetSRFs === "true") this.#useOutput(select, output);
    return select;
  }

  #visit(tree: Tree | undefined, select: Select, isOwnQuery = false): void {
    if (!tree || typeof tree === "string") return;
    if (Array.isArray(tree)) for (const item of tree) this.#visit(item, select);
    else if (tree.node === "VAR") this.#useColumn(tree, select);
    else if (tree.node === "RANGETBLREF") this.#item(select, tree.rtindex as string);
    else if (tree.node === "SUBLINK" && tree.subLinkType === EXISTS_SUBLINK)
      this.#enter(tree.subselect as Node, select);
    else if (tree.node === "QUERY" && !isOwnQuery) {
      const subquery = this.#enter(tree, select);
      select.subqueries.set(tree, subquery);
      this.#useAll(subquery);
    } else {
      if (tree.node === "SQLVALUEFUNCTION" && Number(tree.op) <= LAST_CLOCK_OP)
        throw new Unfollowable("it reads the clock");
      for (const field of FUNCTION_FIELDS) if (tree[field]) this.#call(tree[field] as string);
      this.#visit(Object.values(tree), select);
    }
  }

  /** An item of a `FROM`. Undefined stands for one that is neither a table nor a subquery, such as a function. */
  #item(select: Select, number: string): Scan | Select | undefined {
    if (select.items.has(number)) return select.items.get(number);
    const entry = entryOf(select, number);
    let item: Scan | Select | undefined;
    if (entry.tablesample) throw new Unfollowable("it takes a sample");
    if (entry.rtekind === RELATION) item = this.#read(this.#relation(entry.relid as string));
    else if (entry.rtekind === SUBQUERY) item = this.#enter(entry.subquery as Node, select);
    select.items.set(number, item);
    if (!item) this.#visit(entry, select);
    else if (select.query.setOperations) this.#useAll(item);
    return item;
  }

  #relation(oid: string): Relation {
    const relation = this.catalog.relations[oid];
    if (relation) return relation;
    if (Number(oid) < FIRST_USER_OID) throw new Unfollowable("it reads PostgreSQL's own catalogues");
    throw new UnknownRelation("it reads a temporary or unknown table");
  }

  #read(relation: Relation): Scan | Select {
    if (relation.definition) return this.#enter(nodesOf(parseTree(relation.definition))[0] as Node, undefined);
    const table = this.#relation(relation.root);
    if (!table.label && table.obstacle) throw new Unfollowable(`${table.sqlName} ${table.obstacle}`);
    // A row can enter a partition by a change to a column that the query does not use.
    const scan: Scan = { table, relation, columns: table === relation ? new Set() : "all" };
    this.scans.push(scan);
    if (!relation.policies) return scan;
    if (this.#visited.has(relation)) scan.columns = "all";
    else {
      this.#visited.add(relation);
      const row = newSelect({ node: "QUERY" }, undefined);
      row.items.set("1", scan);
      this.#visit(relation.policies.map(parseTree), row);
      this.#visited.delete(relation);
    }
    return scan;
  }

  #useColumn(variable: Node, from: Select): void {
    const [select, number] = [ownerOf(variable, from), variable.varattno as string];
    const aliased = aliasedBy(variable, select);
    this.#visit(aliased, select);
    const item = !aliased && this.#item(select, variable.varno as string);
    if (!item) return;
    if (number === "0") this.#useAll(item);
    else if ("query" in item) this.#useOutput(item, outputOf(item, number));
    else if (Number(number) < 0) throw new Unfollowable("it reads a system column");
    else {
      const column = item.table.columns[number];
      if (!column || column.isVirtual) item.columns = "all";
      else if (item.columns !== "all") item.columns.add(column);
    }
  }

  #useOutput(select: Select, output: Node): void {
    if (select.usedOutputs.has(output)) return;
    select.usedOutputs.add(output);
    this.#visit(output, select);
  }

  #useAll(item: Scan | Select): void {
    if ("table" in item) item.columns = "all";
    else for (const output of nodesOf(item.query.targetList)) this.#useOutput(item, output);
  }

  #call(oid: string): void {
    const routine = this.catalog.routines[oid];
    if (!routine || this.#visited.has(oid)) return;
    this.#visited.add(oid);
    for (const relation of relationsReadBy(routine, this.catalog)) this.#useAll(this.#read(relation));
  }
}

function newSelect(query: Node, outer: Select | undefined): Select {
  return { query, outer, items: new Map(), subqueries: new Map(), usedOutputs: new Set() };
}

const entryOf = ({ query }: Select, number: string): Node => nodesOf(query.rtable)[Number(number) - 1] as Node;

export const outputOf = ({ query }: Select, number: string): Node =>
  nodesOf(query.targetList)[Number(number) - 1] as Node;

/** The `SELECT` in whose `FROM` a variable's item is. */
function ownerOf(variable: Node, from: Select): Select {
  let select = from;
  for (let up = Number(variable.varlevelsup); up > 0; up--) select = select.outer as Select;
  return select;
}

/** What a variable stands for, if it names a column of a join, or from PostgreSQL 18 a key of `GROUP BY`. */
function aliasedBy(variable: Node, owner: Select): Node[] | undefined {
  const entry = entryOf(owner, variable.varno as string);
  const aliases = entry?.joinaliasvars ?? entry?.groupexprs;
  if (!aliases) return undefined;
  return variable.varattno === "0" ? nodesOf(aliases) : nodesOf(nodesOf(aliases)[Number(variable.varattno) - 1]);
}

/** A table's column that an expression gives unchanged. */
export interface Origin {
  scan: Scan;
  column: Column;
  /** Whether a condition on the expression could as well be applied to the table's rows before anything else. */
  canFilter: boolean;
}

export function originOf(expression: Node | undefined, from: Select): Origin | undefined {
  const variable = expression && withoutRelabel(expression);
  if (variable?.node !== "VAR" || Number(variable.varattno) <= 0) return undefined;
  const owner = ownerOf(variable, from);
  const aliased = aliasedBy(variable, owner);
  const item = owner.items.get(variable.varno as string);
  let origin: Origin | undefined;
  if (aliased) origin = originOf(aliased[0], owner);
  else if (item && "query" in item) origin = originOfOutput(item, variable.varattno as string);
  else if (item && item.table === item.relation) {
    const column = item.table.columns[variable.varattno as string];
    origin = column && { scan: item, column, canFilter: true };
  }
  return origin && { ...origin, canFilter: origin.canFilter && owner === from };
}

export function originOfOutput(select: Select, number: string): Origin | undefined {
  const { setOperations, limitCount, limitOffset, groupingSets, hasWindowFuncs, hasDistinctOn } = select.query;
  const origin = setOperations ? undefined : originOf(outputOf(select, number).expr as Node, select);
  // Under these, a row's place in the result depends on rows that the condition would remove.
  const mixesRows = limitCount || limitOffset || groupingSets || hasWindowFuncs === "true" || hasDistinctOn === "true";
  return origin && { ...origin, canFilter: origin.canFilter && !mixesRows };
}
