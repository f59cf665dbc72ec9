// The values that a query compares a key with, in the form in which the triggers see the same key.
import type { KeyType } from "./catalog.ts";
import { bytesOf, type Node, nodesOf, withoutRelabel } from "./node-tree.ts";

/** A value that is known before the query runs. */
export type Given = { constant: string } | { parameter: number; isArray: boolean };

/** From `pg_type.dat`. */
const INTEGER_TYPES = ["20", "21", "23"];
const TEXT_TYPES = ["25", "1043"];
const UUID_TYPE = "2950";
/** The casts among `smallint`, `integer` and `bigint`, from `pg_proc.dat`. Each keeps the number, or fails. */
const INTEGER_CASTS = ["313", "314", "480", "481", "714", "754"];
const EXTERNAL_PARAM = "0";
const VARLENA_HEADER_BYTES = 4;

/** How `$n` is written for PostgreSQL to parse, as a function can have only 100 arguments. `$1` is an array of text. */
export const parameterSql = (number: number, type: string): string => `($1[${number}]::${type})`;

function parameterNumber(node: Node): number | undefined {
  const array = node.node === "SUBSCRIPTINGREF" ? (node.refexpr as Node) : undefined;
  const [index] = nodesOf(node.refupperindexpr);
  const isParameter = array?.node === "PARAM" && array.paramkind === EXTERNAL_PARAM && index;
  return isParameter ? bytesOf(index).readInt32LE() : undefined;
}

function constantText(node: Node): string | undefined {
  const [type, bytes] = [node.consttype as string, bytesOf(node)];
  if (INTEGER_TYPES.includes(type)) return String(bytes.readBigInt64LE());
  if (type === UUID_TYPE) return bytes.toString("hex");
  // Beyond ASCII, the bytes depend on the database's encoding.
  const text = bytes.subarray(VARLENA_HEADER_BYTES);
  return TEXT_TYPES.includes(type) && text.every((byte) => byte < 128) ? text.toString() : undefined;
}

/** The values that an expression stands for. Undefined if it computes anything. */
export function givenBy(expression: Node, isArray: boolean): Given[] | undefined {
  const node = withoutRelabel(expression);
  if (node.node === "FUNCEXPR" && INTEGER_CASTS.includes(node.funcid as string))
    return givenBy(nodesOf(node.args)[0] as Node, isArray);
  if (node.node === "ARRAYCOERCEEXPR" && withoutRelabel(node.elemexpr as Node).node === "CASETESTEXPR")
    return givenBy(node.arg as Node, isArray);
  if (node.node === "ARRAYEXPR" && node.multidims === "false") {
    const elements = nodesOf(node.elements).map((element) => givenBy(element, false));
    return elements.every((element) => element !== undefined) ? elements.flat() : undefined;
  }
  if (node.node === "CONST") {
    if (node.constisnull === "true") return [];
    const constant = constantText(node);
    return constant === undefined ? undefined : [{ constant }];
  }
  const parameter = parameterNumber(node.node === "COERCEVIAIO" ? (node.arg as Node) : node);
  return parameter === undefined ? undefined : [{ parameter, isArray }];
}

/** A value's text as `column::text` gives it. Undefined if that is not certain. */
function keyOf(value: unknown, type: KeyType): string | undefined {
  if (typeof value !== "string" && typeof value !== "bigint" && !Number.isSafeInteger(value)) return undefined;
  const text = String(value);
  if (type === "text") return text;
  if (type === "integer") return /^[+-]?\d{1,30}$/.test(text) ? String(BigInt(text)) : undefined;
  const digits = text.replace(/[{}-]/g, "").toLowerCase();
  return /^(\w{8})(\w{4})(\w{4})(\w{4})(\w{12})$/.exec(digits)?.slice(1).join("-");
}

const ELEMENT = /"(?:[^"\\]|\\.)*"|[\w.+-]+/gs;

/** A list, or the literal of a plain one, as postgres.js 3 leaves it. */
function elementsOf(value: unknown): unknown[] | undefined {
  if (typeof value !== "string") return Array.isArray(value) ? value : undefined;
  const elements = value.match(ELEMENT) ?? [];
  if (value !== `{${elements.join()}}`) return undefined;
  return elements.map((text) => (/^null$/i.test(text) ? null : text.replace(/^"|"$/g, "").replace(/\\(.)/gs, "$1")));
}

/** The keys that are equal to the given values. Undefined if any of them cannot be told. */
export function keysOf(given: readonly Given[], parameters: readonly unknown[], type: KeyType): string[] | undefined {
  const values = given.flatMap((each) => {
    if ("constant" in each) return [each.constant];
    const value = parameters[each.parameter - 1];
    return each.isArray && value !== null ? (elementsOf(value) ?? [undefined]) : [value];
  });
  const keys = values.filter((value) => value !== null).map((value) => keyOf(value, type));
  return keys.every((key) => key !== undefined) ? [...new Set(keys)] : undefined;
}
