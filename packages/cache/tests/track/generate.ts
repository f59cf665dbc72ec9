// Random schemas, queries and writes. Every table, view and subquery has the same five columns, so that any of them can
// stand anywhere, and there are only a few values, so that conditions often hold and writes often matter.

const KEYS = ["id", "ref", "grp"];
const COLUMNS = [...KEYS, "a", "b"];
const TABLES = ["t0", "t1", "t2"];
const VALUES = 6;

const uuid = (n) => `abcdef0${n}-0000-4000-8000-00000000000${n}`;

/** Types that can be compared with one another, and spellings of their nth value. */
const FAMILIES = [
  { types: ["integer", "bigint", "smallint"], spell: (n) => [String(n - 2), n < 2 ? `-0${2 - n}` : `00${n - 2}`] },
  { types: ["text", "varchar(20)"], spell: (n) => [["", "k", "K", 'a "b", c', "phố", "NULL"][n]] },
  { types: ["uuid"], spell: (n) => [uuid(n), uuid(n).toUpperCase(), `{${uuid(n).replaceAll("-", "")}}`] },
  { types: ["numeric"], spell: (n) => [String(n), `${n}.0`] },
  { types: ["citext"], spell: (n) => [`k${n}`, `K${n}`] },
];

export class Generator {
  #state: number;
  #aliases = 0;
  /** False while the view is being written, which can name neither itself nor a parameter. */
  #hasView = false;
  #parameters: unknown[] = [];
  readonly #family;

  constructor(seed: number) {
    this.#state = seed;
    this.#family = FAMILIES[[0, 1, 2, 0, 1, 3, 0, 4][seed % 8]];
  }

  below(limit) {
    this.#state = (Math.imul(this.#state, 1_664_525) + 1_013_904_223) >>> 0;
    return Math.floor((this.#state / 2 ** 32) * limit);
  }

  pick = (items) => items[this.below(items.length)];
  one = (...makers) => this.pick(makers)();
  value = () => this.pick(this.#family.spell(this.below(VALUES)));
  literal = () => `'${this.value()}'`;
  nullable = () => (this.below(8) ? this.literal() : "NULL");
  parameter = (value = this.value()) => `$${this.#parameters.push(value)}`;
  given = () => (this.#hasView && this.below(4) ? this.parameter() : this.literal());

  schema(): string {
    const type = () => this.pick(this.#family.types);
    const tables = TABLES.map((table, at) => {
      const parent = this.pick(TABLES.slice(0, at + 1));
      const action = this.pick(["CASCADE", "SET NULL"]);
      const isPartitioned = at === 2 && this.below(2);
      const refers = this.below(4) && !(isPartitioned && parent === table);
      return `
        CREATE TABLE ${table} (
          id ${type()} PRIMARY KEY,
          ref ${type()} ${refers ? `REFERENCES ${parent} ON UPDATE CASCADE ON DELETE ${action}` : ""},
          grp ${type()}, a integer, b integer
        ) ${isPartitioned ? "PARTITION BY HASH (id)" : ""};
        ${[0, 1].map((n) => (isPartitioned ? `CREATE TABLE part${n} PARTITION OF ${table} FOR VALUES WITH (MODULUS 2, REMAINDER ${n});` : "")).join("")}
        ${this.below(4) ? `CREATE INDEX ON ${table} (grp);` : ""}
        ${refers ? "" : `CREATE INDEX ON ${table} (ref);`}`;
    });
    return `${tables.join("")}
      CREATE VIEW v AS ${this.subquery(1, [])};
      CREATE FUNCTION total() RETURNS bigint LANGUAGE plpgsql STABLE AS $$ BEGIN RETURN (SELECT sum(a) FROM ${this.pick(TABLES)}); END $$;`;
  }

  query(): { text: string; parameters: unknown[] } {
    [this.#parameters, this.#hasView] = [[], true];
    const { from, aliases } = this.from(this.pick([1, 1, 1, 2]), []);
    const column = () => `${this.pick(aliases)}.${this.pick(COLUMNS)}`;
    const scalar = () => `(SELECT max(s.${this.pick(["a", "b"])}) FROM (${this.subquery(0, aliases)}) s)`;
    const outputs = this.one(
      column,
      () => `${this.pick(aliases)}.a, ${this.pick(aliases)}.b`,
      () => `${column()}, ${column()}`,
      () => "count(*)",
      () => `to_jsonb(${this.pick(aliases)})`,
      () => `coalesce(${scalar()}, 0)`,
      () => `CASE WHEN ${this.pick(aliases)}.a > 0 THEN ${this.below(3) ? scalar() : "total()"} END`,
    );
    const text = `SELECT ${outputs} FROM ${from}`;
    return { text, parameters: this.#parameters };
  }

  /** A `FROM` with its joins and its `WHERE`. */
  from(depth, outer) {
    const aliases = [];
    const source = (visible) => {
      const alias = `x${this.#aliases++}`;
      const relation = this.#hasView && !this.below(8) ? "v" : this.pick(TABLES);
      const text = depth > 0 && this.below(2) ? `LATERAL (${this.subquery(depth - 1, visible)})` : relation;
      aliases.push(alias);
      return `${text} ${alias}`;
    };
    let from = source(outer);
    for (let joins = depth > 0 ? this.pick([0, 1, 1, 2]) : 0; joins > 0; joins--) {
      const kind = this.pick(["JOIN", "JOIN", "LEFT JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN"]);
      const before = [...aliases];
      from += ` ${kind} ${source(/RIGHT|FULL/.test(kind) ? outer : [...outer, ...before])}`;
      from += ` ON ${this.key([aliases.at(-1)])} = ${this.key(before)}`;
      if (this.below(2)) from += ` AND ${this.condition(0, aliases, outer)}`;
    }
    return {
      from: this.below(depth > 0 && aliases.length === 1 ? 10 : 2)
        ? `${from} WHERE ${this.condition(depth, aliases, outer)}`
        : from,
      aliases,
    };
  }

  key = (aliases) => `${this.pick(aliases)}.${this.pick(KEYS)}`;

  condition(depth, own, outer): string {
    const key = () => this.key(own);
    const other = () => this.condition(depth - 1, own, outer);
    const subquery = () => `(${this.subquery(depth - 1, [...outer, ...own])}) s`;
    const equality = () => `${key()} = ${outer.length > 0 && this.below(2) ? this.key(outer) : this.given()}`;
    const simple = [
      ...[equality, equality, equality, equality],
      () => `${this.given()} = ${this.key([...own, ...outer])}`,
      () => `${key()} ${this.pick(["IN", "IN", "NOT IN"])} (${this.given()}, ${this.given()})`,
      () =>
        this.#hasView
          ? `${key()} = ${this.pick(["ANY", "ALL"])}(${this.parameter(this.below(4) ? [this.value(), this.value()] : [])})`
          : equality(),
      () => `${key()} ${this.pick(["IS DISTINCT FROM", "<>"])} ${this.given()}`,
      () => this.pick([`${key()} IS NULL`, `${this.pick(own)}.a > 0`]),
    ];
    if (depth <= 0 || this.below(2)) return this.one(...simple);
    return this.one(
      () => `(${other()} AND ${other()})`,
      () => `(${other()} AND ${other()})`,
      () => `(${other()} OR ${other()})`,
      () => `NOT (${other()})`,
      () => `(${other()} AND ${this.pick(["", "NOT"])} EXISTS (SELECT FROM ${subquery()}))`,
      () => `${key()} ${this.pick(["IN", "IN", "NOT IN"])} (SELECT s.${this.pick(KEYS)} FROM ${subquery()})`,
    );
  }

  /** A `SELECT` of the five columns. Any limit has a total order, so that its answer is the same each time. */
  subquery(depth, outer): string {
    const { from, aliases } = this.from(depth, outer);
    const keys = KEYS.map((key) => (this.below(6) ? `${this.pick(aliases)}.${key}` : this.key([...aliases, ...outer])));
    const named = keys.map((key, at) => `${key} AS ${KEYS[at]}`).join(", ");
    const [a, b] = ["a", "b"].map((name) => `${this.pick(aliases)}.${name}`);
    const plain = `SELECT ${named}, ${a}, ${b} FROM ${from}`;
    const order = `${keys.map((key) => `${key}::text`)}, 4, 5`;
    const totals = `SELECT ${named}, count(*)::int AS a, max(${b}) AS b FROM ${from}`;
    // Where equal keys can be spelt differently, a group shows whichever spelling it met first.
    const grouped = /numeric|citext/.test(this.#family.types[0])
      ? []
      : [() => `${totals} GROUP BY ${keys}`, () => `${totals} GROUP BY ROLLUP (${keys})`];
    return this.one(
      ...[() => plain, () => plain, () => plain, ...grouped],
      () => `${plain} ORDER BY ${order} ${this.pick(["LIMIT 1", "LIMIT 2", "OFFSET 1"])}`,
      () => `${plain} ORDER BY ${a} DESC, ${order} LIMIT 2`,
      () => `SELECT DISTINCT ON (${a}) ${named}, ${a}, ${b} FROM ${from} ORDER BY 4, ${order}`,
      () => `SELECT ${named}, (count(*) OVER ())::int AS a, ${b} FROM ${from}`,
      () => `(${plain}) UNION ALL (${this.subquery(0, outer)})`,
      () => `WITH c AS (${plain}) SELECT * FROM c`,
    );
  }

  insert(table = this.pick(TABLES)): string {
    const row = () => `(${this.literal()}, ${this.nullable()}, ${this.nullable()}, ${this.below(3)}, ${this.below(3)})`;
    const rows = this.below(3) ? row() : `${row()}, ${row()}`;
    return `INSERT INTO ${table} VALUES ${rows} ON CONFLICT (id) DO ${this.pick(["NOTHING", "UPDATE SET grp = excluded.grp"])}`;
  }

  /** It may break a constraint. */
  write(): string {
    const table = this.pick(TABLES);
    const where = `WHERE ${this.pick(["id", "id", "ref", "grp"])} = ${this.literal()}`;
    const number = () => `${this.pick(["a", "b"])} = ${this.pick(["0", "1", "2", "NULL"])}`;
    if (!this.below(100)) return `TRUNCATE ${table} CASCADE`;
    return this.one(
      ...[() => this.insert(), () => this.insert()],
      () => `UPDATE ${table} SET ${number()} ${where}`,
      () => `UPDATE ${table} SET ${this.pick(KEYS)} = ${this.nullable()} ${where}`,
      () => `UPDATE ${table} SET ${this.pick(KEYS)} = ${this.nullable()}, ${number()} ${where}`,
      () => `DELETE FROM ${table} ${where}`,
    );
  }
}
