/** The one shape of a result. The terminal, the admin and the docs all draw it. */

import type { Tone } from "@/components/charts/frame";

export interface Table {
  columns: string[];
  rows: (string | number)[][];
}

export interface Bars {
  kind: "bars";
  title: string;
  unit?: string;
  bars: { name: string; value: number; tone: Tone }[];
}

export interface Lines {
  kind: "lines";
  title: string;
  /** With `clock`, x is in minutes from midnight. */
  x: { label?: string; unit?: string; clock?: true };
  y: { unit?: string; min?: number; max?: number };
  series: { name: string; tone: Tone; dashed?: true; points: [x: number, y: number][] }[];
  markers?: { x: number; label: string }[];
}

/** A stretch of time in which a store held one value. */
export interface Span {
  fromMs: number;
  toMs: number;
  label: string;
  /** The database held another value by then. */
  stale: boolean;
}

export interface Timeline {
  kind: "timeline";
  title: string;
  durationMs: number;
  lanes: { name: string; spans: Span[] }[];
  events: { atMs: number; text: string }[];
}

export type Chart = Bars | Lines | Timeline;

export interface Section {
  title: string;
  /** How to read the figures. */
  note: string;
  charts: Chart[];
  table?: Table;
}

export interface Findings {
  sections: Section[];
  paragraph: string;
  /** Says that the machine fell behind, and what that did to the figures. */
  warning?: string;
  /** The experiment's raw figures, such as `loads`. */
  [figures: string]: unknown;
}

export interface Result extends Findings {
  experiment: string;
  parameters: Record<string, number>;
  seconds: number;
}

export interface Progress {
  /** From 0 to 1. */
  share: number;
  step: string;
}

/** One line of `cho-pho lab --json-lines`. */
export type Message = { progress: Progress } | { result: Result } | { error: string };

export function isActive(run: { status: string } | null): boolean {
  return run?.status === "queued" || run?.status === "running";
}
