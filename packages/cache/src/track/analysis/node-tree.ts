// PostgreSQL keeps a parsed query as text, such as `{VAR :varno 1 :varattno 2}`, with every name and type resolved.

export interface Node {
  /** Such as `QUERY` or `VAR`. The other fields have the names of PostgreSQL's `parsenodes.h` and `primnodes.h`. */
  node: string;
  [field: string]: Tree;
}

export type Tree = Node | Tree[] | string | null;

const TOKEN = /[(){}]|(?:\\.|[^ \n\t(){}\\])+/gs;

export function parseTree(text: string): Tree {
  const tokens = text.match(TOKEN) ?? [];
  let at = 0;

  function next(): string {
    const token = tokens[at++];
    if (token === undefined) throw new Error("PostgreSQL's parse tree ends early");
    return token;
  }

  function listUntil(end: string): Tree[] {
    const items: Tree[] = [];
    while (tokens[at] !== end) items.push(value());
    at++;
    return items;
  }

  function value(): Tree {
    const token = next();
    if (token === "(") return listUntil(")");
    if (token !== "{") return token === "<>" ? null : token;
    const node: Node = { node: next() };
    for (let name = next(); name !== "}"; name = next()) {
      if (!name.startsWith(":")) throw new Error(`PostgreSQL's parse tree has "${name}" in place of a field`);
      node[name.slice(1)] = value();
      // A constant is its length and then its bytes.
      if (tokens[at] === "[") node[name.slice(1)] = listUntil("]").slice(1);
    }
    return node;
  }

  return value();
}

/** The nodes of a field that holds a list of them, one, or none. */
export const nodesOf = (tree: Tree | undefined): Node[] => (tree ? ([tree].flat() as Node[]) : []);

/** Leaves out the casts that change no bytes, such as from `varchar` or a domain to `text`. */
export function withoutRelabel(node: Node): Node {
  return node.node === "RELABELTYPE" || node.node === "COERCETODOMAIN" ? withoutRelabel(node.arg as Node) : node;
}

export const bytesOf = (constant: Node): Buffer => Buffer.from((constant.constvalue as string[]).map(Number));
