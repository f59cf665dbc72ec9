import MarkdownIt from "markdown-it";
import type { TextPage } from "./text-pages";

// The Content-Security-Policy admits no picture from another site, so one in a text would show as broken.
const markdown = new MarkdownIt({ html: false, linkify: true, breaks: true }).disable("image");
markdown.validateLink = (url) => /^(https?|mailto|tel):$/.test(URL.parse(url, "https://shop.invalid")?.protocol ?? "");

export function renderText(title: string, body: string): TextPage {
  const tokens = markdown.parse(body, {});
  // The title is the page's one main heading.
  for (const token of tokens) if (token.tag === "h1") token.tag = "h2";
  const paragraph = tokens.find((_token, at) => tokens[at - 1]?.type === "paragraph_open")?.children ?? [];
  const words = paragraph.map(({ type, content }) => (type.endsWith("break") ? " " : content)).join("");
  const summary = [...words].slice(0, 160).join("");
  return { title, html: markdown.renderer.render(tokens, markdown.options, {}), summary };
}
