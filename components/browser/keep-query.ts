/** Carries words that were typed in the search box, and not yet searched for, over a change of language. */
export function keepQuery(): void {
  const input = document.getElementById("search") as HTMLInputElement;
  const key = "typed-query";

  function restore(): void {
    const typed = sessionStorage.getItem(key);
    sessionStorage.removeItem(key);
    if (typed !== null) input.value = typed;
  }

  document.querySelector(".masthead [hreflang]")?.addEventListener("click", () => {
    if (input.value !== input.defaultValue) sessionStorage.setItem(key, input.value);
  });
  addEventListener("pageshow", restore);
  // A page that was loaded ahead ran its scripts before the click.
  document.addEventListener("prerenderingchange", restore);
}
