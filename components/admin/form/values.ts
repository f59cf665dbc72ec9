/** A form's values are nested, and a control is named by its path among them, such as `zones.0.name`. */
type Tree = Record<string, unknown>;

/** What differs between two sets of values. A list differs as a whole. */
export type Changes<Values> = {
  [Name in keyof Values]?: Values[Name] extends unknown[]
    ? Values[Name]
    : Values[Name] extends object
      ? Changes<Values[Name]>
      : Values[Name];
};

const isTree = (value: unknown): value is Tree => value?.constructor === Object;

export function valueAt(values: unknown, path: string): unknown {
  return path.split(".").reduce((inner, name) => (inner as Tree | undefined)?.[name], values);
}

export function withValueAt<Values>(values: Values, path: string, value: unknown): Values {
  const [name, ...rest] = path.split(".") as [string, ...string[]];
  const inner = rest.length > 0 ? withValueAt(valueAt(values, name), rest.join("."), value) : value;
  return Object.assign(Array.isArray(values) ? [] : {}, values, { [name]: inner }) as Values;
}

export function changes<Values extends object>(before: Values, after: Values): Changes<Values> {
  const changed = Object.entries(after).flatMap(([name, value]) => {
    const old = (before as Tree)[name];
    if (old === value || JSON.stringify(old) === JSON.stringify(value)) return [];
    return [[name, isTree(old) && isTree(value) ? changes(old, value) : value]];
  });
  return Object.fromEntries(changed);
}

export function withChanges<Values extends object>(values: Values, changed: object): Values {
  const merged = Object.entries(changed).map(([name, value]) => {
    const old = (values as Tree)[name];
    return [name, isTree(old) && isTree(value) ? withChanges(old, value) : value];
  });
  return { ...values, ...Object.fromEntries(merged) };
}
