import type { Metadata } from "next";
import { currentShop } from "@/components/frame/current-shop";
import { translateUrl } from "@/components/frame/translate-url";
import { brandedImagePath } from "@/lib/catalog/social/path";
import { LANGUAGE_TAGS } from "@/lib/platform/i18n/format";
import type { Locale } from "@/lib/platform/i18n/locale";
import { monogram } from "@/lib/platform/shop";
import { pathTo } from "@/lib/routes";

interface MetadataInput {
  locale: Locale;
  publicUrl: string;
  /** The page's canonical path and query. */
  url: string;
  title: string;
  description: string;
  image?: string;
  /** False for searches and for sorted or filtered listings, which repeat other pages without end. */
  indexed?: boolean;
}

export function siteMetadata(): Metadata {
  const shop = currentShop();
  const drawn = monogram(shop);
  return {
    // Next.js would put the page's title at a `%s` in the name too, so an invisible word joiner splits it.
    title: { default: shop.name, template: `%s · ${shop.name.replaceAll("%s", "%\u2060s")}` },
    // The fixed address is cached for minutes, so a page names an icon that changes with the page.
    icons: shop.logo?.icon ?? (drawn ? `data:image/svg+xml,${encodeURIComponent(drawn)}` : pathTo("icon", "en")),
  };
}

export function pageMetadata({
  locale,
  publicUrl,
  url,
  title,
  description,
  image,
  indexed = true,
}: MetadataInput): Metadata {
  const shop = currentShop();
  const picture = image ? brandedImagePath(image, shop) : shop.logo?.icon;
  const [en, vi] = [publicUrl + translateUrl(url, "en"), publicUrl + translateUrl(url, "vi")];
  return {
    // Not through the template, in which Next.js would expand a `$&` in the title.
    title: { absolute: title ? `${title} · ${shop.name}` : shop.name },
    description: description || undefined,
    alternates: {
      canonical: publicUrl + url,
      languages: shop.languages.length > 1 ? { en, vi, "x-default": en } : undefined,
    },
    robots: indexed ? null : { index: false, follow: true },
    openGraph: {
      type: "website",
      siteName: shop.name,
      locale: LANGUAGE_TAGS[locale].replace("-", "_"),
      url: publicUrl + url,
      title: title || shop.name,
      description: description || undefined,
      images: picture && publicUrl + picture,
    },
  };
}
