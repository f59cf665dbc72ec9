import type { ReactNode } from "react";

const TONES = ["blue", "red", "green", "ochre", "violet", "grey"] as const;
export type Tone = (typeof TONES)[number];

/** A generous guess at a letter's width in pixels: there is nothing to measure with on the server. */
export const LETTER = 6.8;
/** The least width that a chart without one of its own must fit. */
export const PHONE_WIDTH = 310;

export interface FrameProps {
  title: string;
  /** Pixels, for a file of its own, which also gets a background. Without it the chart fills its container. */
  width?: number;
}

const PALETTES = {
  light: "--c-paper:#fffdf9;--c-ink:#2a1c14;--c-muted:#6b5a4a;--c-grid:#e4d8c1;",
  dark: "--c-paper:#211a16;--c-ink:#f6ecdc;--c-muted:#bcab97;--c-grid:#3d3129;",
  lightTones: "--c-blue:#1d6fb0;--c-red:#c5341f;--c-green:#1b8059;--c-ochre:#b57700;--c-violet:#8250b5;",
  darkTones: "--c-blue:#7db8ee;--c-red:#ff9078;--c-green:#6fcfa2;--c-ochre:#f4c566;--c-violet:#c7a2f0;",
};

// The styles travel inside the picture, so that it looks the same as a file.
const STYLE = `
.chart{display:block;box-sizing:border-box;overflow:visible;font-size:12px;--c-grey:#92816a;${PALETTES.light}${PALETTES.lightTones}}
@media (prefers-color-scheme:dark){.chart{${PALETTES.dark}${PALETTES.darkTones}}}
.chart text{fill:var(--c-muted);font-variant-numeric:tabular-nums}
.chart .chart-title{fill:var(--c-ink);font-size:14px;font-weight:700}
.chart .chart-ink{fill:var(--c-ink)}
.chart-paper{fill:var(--c-paper)}
.chart-grid{stroke:var(--c-grid)}
.chart-line{fill:none;stroke:currentColor;stroke-width:2;stroke-linejoin:round;stroke-linecap:round;vector-effect:non-scaling-stroke}`;

const PADDING = 16;
export const TITLE_HEIGHT = 24;

export function paint(tone: Tone | undefined, index: number): { color: string } {
  return { color: `var(--c-${tone ?? TONES[index % TONES.length]})` };
}

interface Props extends FrameProps {
  height: number;
  /** Pixels kept free to the left of the children's 0%. */
  gutter?: number;
  /** The figures in words, for those who cannot see the picture. */
  summary: string;
  children: ReactNode;
}

/** Children place things across in percent and down in pixels, so text keeps its size at any width. */
export function Frame({ title, width, height, gutter = 0, summary, children }: Props): ReactNode {
  const padding = width ? PADDING : 0;
  const inner = width ? width - 2 * padding - gutter : "100%";
  return (
    <svg
      xmlns="http://www.w3.org/2000/svg"
      className="chart"
      role="img"
      aria-label={`${title}. ${summary}`}
      width={width ?? "100%"}
      height={height + 2 * padding}
      viewBox={width ? `0 0 ${width} ${height + 2 * padding}` : undefined}
      style={width ? { fontFamily: "system-ui, sans-serif" } : { paddingLeft: gutter }}
    >
      <style>{STYLE}</style>
      {width && <rect className="chart-paper" width="100%" height="100%" rx={12} />}
      <svg role="presentation" x={width && padding + gutter} y={padding} width={inner} overflow="visible">
        <text className="chart-title" x={-gutter} y={14}>
          {title}
        </text>
        {children}
      </svg>
    </svg>
  );
}
