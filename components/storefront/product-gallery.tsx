import type { ReactNode } from "react";
import type { GalleryPicture } from "@/lib/catalog/views";
import type { Locale } from "@/lib/platform/i18n/locale";
import { PRODUCT } from "@/lib/platform/i18n/storefront";

interface Props {
  pictures: GalleryPicture[];
  /** The alt text of a picture that has none. */
  name: string;
  locale: Locale;
}

/** A strip that is swiped or scrolled, and thumbnails that link into it. All pictures are square, so nothing moves as they load. */
export function ProductGallery({ pictures, name, locale }: Props): ReactNode {
  const t = PRODUCT[locale];
  const slides = pictures.map(({ large, alt }, index) => (
    <img
      key={large}
      src={large}
      width={720}
      height={720}
      alt={alt || name}
      {...(pictures.length > 1 && { id: `picture-${index + 1}` })}
      {...(index === 0 ? { fetchPriority: "high" } : { loading: "lazy" })}
    />
  ));
  if (pictures.length === 1) return slides[0];
  return (
    <div className="gallery">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: The arrow keys scroll the strip once it has the focus. */}
      <section aria-label={t.pictures} tabIndex={0}>
        {slides}
      </section>
      <div className="thumbnails">
        {pictures.map(({ small, large }, index) => (
          <a key={large} href={`#picture-${index + 1}`}>
            <img src={small} width={64} height={64} alt={t.picture(index + 1, pictures.length)} loading="lazy" />
          </a>
        ))}
      </div>
    </div>
  );
}
