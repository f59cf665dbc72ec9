/** Carries what was typed in a box over to the page that one of `links` opens. Both are CSS selectors. */
export function keepTyped(box: string, links: string): void {
  const input = document.querySelector(box) as HTMLInputElement;
  if (!input) return;

  function restore(): void {
    const [path, typed] = JSON.parse(sessionStorage.getItem(box) ?? "[]");
    sessionStorage.removeItem(box);
    // The link may have been opened in another tab, and this one gone on to something else.
    if (path === location.pathname) input.value = typed;
  }

  for (const link of document.querySelectorAll<HTMLAnchorElement>(links)) {
    link.addEventListener("click", () => {
      if (input.value !== input.defaultValue) sessionStorage.setItem(box, JSON.stringify([link.pathname, input.value]));
    });
  }
  addEventListener("pageshow", restore);
  // A page that was loaded ahead ran its scripts before the click.
  document.addEventListener("prerenderingchange", restore);
}
