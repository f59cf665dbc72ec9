/**
 * The scripts in this folder run from the HTML, before React does. Each is sent as its own compiled source text, so it
 * may use its arguments and the browser's globals, and nothing else from its module: no import but types.
 */

/** JavaScript source that evaluates to a `Value` in the browser. */
class Code<Value> {
  declare private readonly value: Value;

  constructor(readonly source: string) {}
}

/** JSON that can stand in a `<script>`: no text in it can close the element or open a comment. */
export function scriptJson(value: unknown): string {
  return JSON.stringify(value).replaceAll("<", "\\u003c");
}

/** A type-checked call that the browser will make. An argument is JSON data, or another such call. */
export function call<Args extends unknown[], Result>(
  script: (...args: Args) => Result,
  ...args: NoInfer<{ [Index in keyof Args]: Args[Index] | Code<Args[Index]> }>
): Code<Result> {
  return new Code(`(${script})(${args.map((arg) => (arg instanceof Code ? arg.source : scriptJson(arg)))})`);
}

/** A function as an argument of a `call`. */
export function inline<Script extends (...args: never[]) => unknown>(script: Script): Code<Script> {
  return new Code(`(${script})`);
}
