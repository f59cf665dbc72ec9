import type { Metadata } from "next";
import { translateUrl } from "@/components/frame/translate-url";
import { LANGUAGE_TAGS } from "@/lib/platform/i18n/format";
import { SHOP_NAME } from "@/lib/platform/i18n/frame";
import type { Locale } from "@/lib/platform/i18n/locale";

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

export const SITE_METADATA: Metadata = {
  title: { default: SHOP_NAME, template: `%s · ${SHOP_NAME}` },
  icons: "/icon.svg",
};

export function pageMetadata({
  locale,
  publicUrl,
  url,
  title,
  description,
  image,
  indexed = true,
}: MetadataInput): Metadata {
  const [en, vi] = [publicUrl + translateUrl(url, "en"), publicUrl + translateUrl(url, "vi")];
  return {
    // Not through the template, in which Next.js would expand a `$&` in the title.
    title: { absolute: `${title} · ${SHOP_NAME}` },
    description,
    alternates: { canonical: publicUrl + url, languages: { en, vi, "x-default": en } },
    robots: indexed ? null : { index: false, follow: true },
    openGraph: {
      type: "website",
      siteName: SHOP_NAME,
      locale: LANGUAGE_TAGS[locale].replace("-", "_"),
      url: publicUrl + url,
      title,
      description,
      images: image && publicUrl + image,
    },
  };
}
