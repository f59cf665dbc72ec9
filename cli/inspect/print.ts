import { STATUS_CODES } from "node:http";
import { styleText } from "node:util";
import { explainStorage } from "@/learn/inspect/explain";
import type { Finding } from "@/learn/inspect/findings";
import type { Inspection } from "@/learn/inspect/inspect";
import type { Phase, Report } from "@/learn/inspect/report";

/** Spells out control codes as JSON does, so that a site's headers cannot drive the terminal. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\p{Bidi_Control}]/gu, (code) => `\\u${code.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

export function printJson(value: unknown): void {
  console.log(printable(JSON.stringify(value)));
}

/** Makes a line safe to print, and styles it. Whatever a site sent must pass through here or through `printable`. */
export function line(text: string, style?: "bold" | "red" | "yellow"): string {
  const coloured = style && process.stdout.isTTY && process.stdout.hasColors();
  return coloured ? styleText(style, printable(text)) : printable(text);
}

export function section(title: string, rows: [string, string][]): string[] {
  const width = Math.max(...rows.map(([name]) => name.length).filter((length) => length <= 32), 0);
  const lines = rows.map(([name, text]) => line(`  ${name.padEnd(width)}  ${text}`));
  return rows.length > 0 ? ["", line(title, "bold"), ...lines] : [];
}

export function formatFinding({ level, code, message, fix }: Finding): string {
  return `${line(`${level}: ${message} [${code}]`, level === "danger" ? "red" : "yellow")}\n${line(`  Fix: ${fix}`)}`;
}

function conditionalLines({ conditional }: Inspection): string[] {
  if (!conditional) return [line("  Not tried: that takes a success with an ETag or Last-Modified.")];
  const { status, curl } = conditional;
  const verdict = status === 304 ? "304: unchanged, so no body was sent." : `${status ?? "No answer"}, not 304.`;
  return [line(`  ${verdict}`), line(`  ${curl}`)];
}

export function formatInspection(inspection: Inspection): string {
  const { url, status, ms, storage, notes, findings, curl } = inspection;
  const headers = [...new Set(notes.map(({ header }) => header))].flatMap((name) => {
    const own = notes.filter(({ header }) => header === name);
    const title = `${name}: ${inspection.headers[name]}`;
    const rows = own.map(({ text, meaning }): [string, string] => [text, meaning]);
    return name.endsWith("-control") ? section(title, rows) : ["", line(title, "bold"), line(`  ${own[0]?.meaning}`)];
  });
  return [
    line(`${status} ${STATUS_CODES[status] ?? ""} in ${ms} ms: ${url}`, "bold"),
    line(`  ${curl}`),
    ...section("Who may store it", explainStorage(storage)),
    ...headers,
    "",
    line("Conditional request", "bold"),
    ...conditionalLines(inspection),
    "",
    ...(findings.length > 0 ? findings.map(formatFinding) : ["No dangers and no warnings."]),
  ].join("\n");
}

/** One line of `--watch`. */
export function formatTick({ status, age, ms, headers }: Report, phase: Phase): string {
  const clock = new Date().toLocaleTimeString("en-GB");
  return line(`${clock}  ${status}  ${phase.padEnd(11)}  age ${age ?? "-"}  ${ms} ms  ${headers.etag ?? ""}`);
}
