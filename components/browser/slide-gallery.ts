/** A thumbnail is a link to its picture. This slides the gallery instead, so that Back still leaves the page. */
export function slideGallery(): void {
  document.querySelector(".thumbnails")?.addEventListener("click", (event) => {
    const link = (event.target as Element).closest("a");
    if (!link) return;
    event.preventDefault();
    const picture = document.querySelector(link.hash) as HTMLElement;
    picture.parentElement?.scrollTo({ left: picture.offsetLeft });
  });
}
