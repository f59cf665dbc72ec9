/** What the two bundled fonts draw. For any other character, @vercel/og would ask the internet for a font. */
const DRAWABLE = /^[ -~¡-¬®-ÿĂăĐđĨĩŨũƠơƯưẠ-ỹŒœ–—‘’“”•…€™₫]+$/;
const LONGEST = 110;

/** A name as a social image can show it. A letter with a foreign accent loses the accent; emoji and the like go. */
export function captionOf(name: string): string {
  const drawable = [...name.normalize("NFC").replace(/\s/g, " ")].map((character) =>
    DRAWABLE.test(character)
      ? character
      : [...character.normalize("NFKD")].filter((part) => DRAWABLE.test(part)).join(""),
  );
  const caption = drawable.join("").replace(/ +/g, " ").trim();
  return caption.length > LONGEST ? `${caption.slice(0, LONGEST - 1).trimEnd()}…` : caption;
}
