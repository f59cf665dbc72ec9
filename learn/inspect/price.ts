import { Parser } from "htmlparser2";
import { beyondPurge, type Finding, finding } from "./findings";
import type { Answer } from "./probe";

const AMOUNT = String.raw`\d(?:[\d.,]{0,14}\d)?`;
const CURRENCY = String.raw`(?:\p{Sc}|(?<!\p{L})(?:USD|EUR|GBP|VND|JPY|CNY|INR|CAD|AUD|CHF|SEK|NOK|DKK|PLN|BRL|đ|zł|kr|円)(?!\p{L}))`;
const PRICE = new RegExp(`${CURRENCY} ?${AMOUNT}|${AMOUNT} ?${CURRENCY}`, "u");
const OFFER = /"(?:price|lowPrice)"\s*:\s*"?\d[\d.]{0,14}"?/;

/** Scripts and code samples are full of "$1". */
const NOT_PROSE = new Set(["script", "style", "code", "pre"]);

/** The first price that a page shows to people, or states for search engines. */
export function priceIn(html: string): string | undefined {
  const stated: string[] = [];
  let prose = "";
  let data = "";
  let depth = 0;
  let inJsonLd = false;
  new Parser({
    onopentag(name, { type, itemprop, property, content }) {
      if (NOT_PROSE.has(name)) depth++;
      inJsonLd = type === "application/ld+json";
      if (content && (itemprop === "price" || property?.endsWith(":price:amount"))) stated.push(content.slice(0, 20));
    },
    ontext(text) {
      if (inJsonLd) data += text;
      else if (depth === 0) prose += text;
    },
    onclosetag(name) {
      if (NOT_PROSE.has(name)) depth--;
      inJsonLd = false;
      prose += " ";
    },
  }).end(html);
  return PRICE.exec(prose.replace(/\s+/g, " "))?.[0] ?? OFFER.exec(data)?.[0] ?? stated[0];
}

/** This check stands apart from the others, which also run in the browser and should not bring a parser there. */
export function priceFindings(answer: Answer): Finding[] {
  const stuck = beyondPurge(answer);
  if (!stuck || !priceIn(answer.body.toString())) return [];
  const message = `It holds a price, which visitors will go on seeing after it changes. ${stuck.why}`;
  return [finding(stuck.certain ? "danger" : "warning", "price-in-html", message)];
}
