/** Search engines are not given the placeholder: it does not show the product, and Merchant Center takes no SVG. */
export function isPlaceholder(picturePath: string): boolean {
  return picturePath.startsWith("/img/placeholder-") && picturePath.endsWith(".svg");
}
