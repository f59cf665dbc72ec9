import { type ExperimentName, parametersOf } from "./catalogue";

/** `loadMs` is `load-ms` on the command line. */
export function flagOf(key: string): string {
  return key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
}

/** The arguments after `cho-pho` that repeat a run. */
export function commandFor(name: ExperimentName, values: Record<string, number>): string[] {
  const changed = parametersOf(name).filter(([key, { usual }]) => (values[key] ?? usual) !== usual);
  return ["lab", name, ...changed.map(([key]) => `--${flagOf(key)}=${values[key]}`)];
}
