import { hash } from "node:crypto";
import { slugOf } from "@/lib/admin/slugs";

/** One line of text that PostgreSQL can store. A file's text and the shop's are compared in this form. */
export function oneLine(text: string): string {
  return text.replace(/[\s\p{Cc}\p{Cs}]+/gu, " ").trim();
}

/** Names that differ only in case or in their Unicode form have the same key. */
export function nameKey(text: string): string {
  return oneLine(text).normalize().toLowerCase();
}

export const optionsKey = (options: string[]): string => options.map(nameKey).join("\n");

/** A handle stays as it is, unless a URL cannot hold it, or it would be read as a product's id. */
export function slugOfHandle(handle: string): string {
  return /^(?:\d+|\.+)$/.test(handle) ? slugOf(handle, "item") : handle.replace(/[/?#%\s]+/g, "-");
}

export function digest(text: string): string {
  return hash("sha256", text).slice(0, 8);
}

/** The digest keeps apart names that read alike without their signs and accents, such as “Bàn” and “Bán”. */
export function generateSku(parts: string[]): string {
  const words = slugOf(parts.join(" "), "item").slice(0, 40).replace(/-$/, "");
  return `${words}-${digest(parts.map(nameKey).join("\n"))}`.toUpperCase();
}

/** An export calls a product that has no slug `product-42`, and repeats the id if that is some other product's slug. */
export function idInHandle(handle: string | undefined): number | undefined {
  const id = /^product-(\d{1,9})(?:-\1)?$/.exec(handle ?? "")?.[1];
  return id ? Number(id) : undefined;
}
