import type { ReactNode } from "react";

interface Props {
  /** What is moved, for the buttons' accessible names. */
  what: string;
  index: number;
  count: number;
  onMove(to: number): void;
}

/** Moves an item of a list one place up or down. */
export function MoveButtons({ what, index, count, onMove }: Props): ReactNode {
  return [
    { to: index - 1, way: "up", arrow: "↑" },
    { to: index + 1, way: "down", arrow: "↓" },
  ].map(({ to, way, arrow }) => (
    <button
      key={way}
      className="button small"
      type="button"
      aria-label={`Move ${what} ${way}`}
      disabled={to < 0 || to >= count}
      onClick={() => onMove(to)}
    >
      {arrow}
    </button>
  ));
}

export function moved<Item>(items: Item[], from: number, to: number): Item[] {
  return items.toSpliced(from, 1).toSpliced(to, 0, items[from] as Item);
}
