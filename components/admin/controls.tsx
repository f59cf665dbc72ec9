import type { ComponentProps, ReactNode } from "react";

interface ButtonProps extends ComponentProps<"button"> {
  /** Such as `small danger`. */
  kind?: string;
}

/** A button that does not send its form. */
export function Button({ kind = "small", ...attributes }: ButtonProps): ReactNode {
  return <button className={`button ${kind}`} type="button" {...attributes} />;
}

export type Option = [value: string | number, label: string];

export function Options({ options, placeholder }: { options: Option[]; placeholder?: string }): ReactNode {
  return (placeholder ? [["", placeholder], ...options] : options).map(([value, label]) => (
    <option key={value} value={value}>
      {label}
    </option>
  ));
}

export function categoryOptions(categories: { link: { slug: string; name: string } }[]): Option[] {
  return categories.map(({ link }): Option => [link.slug, link.name]).sort((a, b) => a[1].localeCompare(b[1], "en"));
}

interface MoveProps {
  /** What is moved, for the buttons' accessible names. */
  what: string;
  index: number;
  count: number;
  onMove(to: number): void;
}

/** Moves an item of a list one place up or down. */
export function MoveButtons({ what, index, count, onMove }: MoveProps): ReactNode {
  return [
    { to: index - 1, way: "up", arrow: "↑" },
    { to: index + 1, way: "down", arrow: "↓" },
  ].map(({ to, way, arrow }) => (
    <Button key={way} aria-label={`Move ${what} ${way}`} disabled={to < 0 || to >= count} onClick={() => onMove(to)}>
      {arrow}
    </Button>
  ));
}

export function moved<Item>(items: Item[], from: number, to: number): Item[] {
  return items.toSpliced(from, 1).toSpliced(to, 0, items[from] as Item);
}
