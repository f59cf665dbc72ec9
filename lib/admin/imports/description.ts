import { compile } from "html-to-text";

const HTML = /<\/[a-z]|<(?:br|p|div|img|hr|li|script|iframe)\b|&(?:[a-z]+|#\w+);/i;
const BLOCK = /<(?:br|p|div)\b/i;
const ESCAPES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;" };

const htmlToText = compile({
  wordwrap: false,
  limits: { maxDepth: 100 },
  selectors: [
    { selector: "a", format: "inline" },
    { selector: "ul", options: { itemPrefix: "• " } },
    { selector: "tr", format: "block", options: { leadingLineBreaks: 1, trailingLineBreaks: 1 } },
    ...["td", "th"].map((selector) => ({ selector, format: "inlineSurround", options: { suffix: " " } })),
    ...["h1", "h2", "h3", "h4", "h5", "h6", "blockquote"].map((selector) => ({ selector, format: "paragraph" })),
    ...["img", "hr", "iframe", "svg", "title"].map((selector) => ({ selector, format: "skip" })),
  ],
});

/** A file's description as the shop keeps it: plain text, with its paragraphs and lists. */
export function descriptionText(cell: string): string {
  // WordPress stores no tags for paragraphs, and means the line breaks in its text.
  const html = BLOCK.test(cell) ? cell : cell.replace(/\n(?!\s*<\/?(?:li|ul|ol|t[rdhb]))/g, "<br>");
  return (HTML.test(cell) ? htmlToText(html) : cell)
    .replace(/(?![\n\t])[\p{Cc}\p{Cs}]/gu, "")
    .replace(/(?<![^\S\n])[^\S\n]+$/gm, "")
    .replace(/\n{3,}/g, "\n\n")
    .trim();
}

export function descriptionHtml(text: string): string {
  const escaped = text.replace(/[&<>]/g, (sign) => ESCAPES[sign] ?? sign).replace(/\r\n?/g, "\n");
  return text && `<p>${escaped.replaceAll("\n\n", "</p><p>").replaceAll("\n", "<br>")}</p>`;
}
