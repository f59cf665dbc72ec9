import { createElement, type ReactNode } from "react";

/** A run of "• " lines, a run of "1. " lines, or a run of other lines. A blank line ends any run. */
const BLOCK = /((?:^• .*\n?)+)|((?:^\d{1,4}\. .*\n?)+)|(?:^(?!• |\d{1,4}\. ).+\n?)+/gm;

/** Descriptions are plain text, and stay text. Only their paragraphs and lists become elements. */
export function ProductDescription({ text }: { text: string }): ReactNode {
  const lines = text.split("\n").map((line) => line.trim());
  const blocks = Array.from(lines.join("\n").matchAll(BLOCK), ([block, bulleted, numbered]) => {
    if (!bulleted && !numbered) return createElement("p", null, block.trimEnd());
    const items = block
      .trimEnd()
      .split("\n")
      .map((line) =>
        createElement("li", numbered ? { value: Number.parseInt(line, 10) } : null, line.slice(line.indexOf(" ") + 1)),
      );
    return createElement(numbered ? "ol" : "ul", null, ...items);
  });
  return createElement("div", { className: "description" }, ...blocks);
}
