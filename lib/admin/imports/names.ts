import { hash } from "node:crypto";
import { plainWords } from "../price-files/text";

/** One line of text that PostgreSQL can store. A file's text and the shop's are compared in this form. */
export function oneLine(text: string): string {
  return text.replace(/[\s\p{Cc}\p{Cs}]+/gu, " ").trim();
}

/** Names that differ only in case or in their Unicode form have the same key. */
export function nameKey(text: string): string {
  return oneLine(text).normalize().toLowerCase();
}

export function slugify(text: string): string {
  const slug = [...plainWords(text).normalize()].slice(0, 80).join("").trim().replaceAll(" ", "-");
  // Digits alone would be read as a product's id.
  return /^\d*$/.test(slug) ? `item-${slug || digest(text)}` : slug;
}

/** A handle stays as it is, unless a URL cannot hold it. */
export function slugOfHandle(handle: string): string {
  return /[/?#%\s]|^(?:\d+|\.+)$/.test(handle) ? slugify(handle) : handle;
}

export function digest(text: string): string {
  return hash("sha256", text).slice(0, 8);
}

/** The digest keeps apart names that read alike without their signs and accents, such as “Bàn” and “Bán”. */
export function generateSku(parts: string[]): string {
  const words = slugify(parts.join(" ")).replace(/[^a-z0-9]+/g, "-");
  return `${words.slice(0, 40)}-${digest(parts.map(nameKey).join("\n"))}`
    .replace(/-+/g, "-")
    .replace(/^-/, "")
    .toUpperCase();
}

/** An export calls a product that has no slug `product-42`, and repeats the id if that is some other product's slug. */
export function idInHandle(handle: string | undefined): number | undefined {
  const id = /^product-(\d+)(?:-\1)?$/.exec(handle ?? "")?.[1];
  return id ? Number(id) : undefined;
}
