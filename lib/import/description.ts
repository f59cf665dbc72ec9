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

/** WordPress stores no tags for paragraphs, and means the line breaks in its text, except within a list or a table. */
function withLineBreaks(html: string): string {
  // A run of white space is taken whole, since a look past it from each of its line breaks would be quadratic.
  return html.replace(/(\s+)(<\/?(?:li|ul|ol|t[rdhb]))?/g, (whole, space: string, tag) =>
    tag ? whole : space.split("\n", 3).join("<br>"),
  );
}

/** A file's description as the shop keeps it: plain text, with its paragraphs and lists. */
export function descriptionText(cell: string): string {
  return (HTML.test(cell) ? htmlToText(BLOCK.test(cell) ? cell : withLineBreaks(cell)) : cell)
    .replace(/(?![\n\t])[\p{Cc}\p{Cs}]/gu, "")
    .replace(/(?<![^\S\n])[^\S\n]+$/gm, "")
    .replace(/\n{3,}/g, "\n\n")
    .trim();
}

export function decodeEntities(text: string): string {
  return text.replace(/&#?\w+;/g, (entity) => htmlToText(entity) || " ");
}

export function descriptionHtml(text: string): string {
  const escaped = text.replace(/[&<>]/g, (sign) => ESCAPES[sign] ?? sign).replace(/\r\n?/g, "\n");
  return text && `<p>${escaped.replaceAll("\n\n", "</p><p>").replaceAll("\n", "<br>")}</p>`;
}
