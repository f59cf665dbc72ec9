import type { Card } from "@/lib/catalog/views";

/** Suggests products under the search box, as an ARIA combobox: arrows choose, Enter opens, Escape closes. */
export function suggest(endpoint: string, productPath: string, inEnglish: boolean): void {
  const input = document.getElementById("search") as HTMLInputElement;
  const list = document.getElementById("suggestions") as HTMLElement;
  let options: HTMLAnchorElement[] = [];
  let chosen = -1;
  let timer: number | undefined;
  let request: AbortController | undefined;

  function choose(index: number): void {
    chosen = index;
    for (const option of options) option.ariaSelected = `${option === options[index]}`;
    input.setAttribute("aria-activedescendant", options[index]?.id ?? "");
  }

  function show(cards: Card[]): void {
    options = cards.map(({ id, name, nameEn, slug, picture, variant }) => {
      const option = document.createElement("a");
      const href = productPath + encodeURIComponent(variant === undefined ? (slug ?? id) : id);
      const label = [name, inEnglish && nameEn, variant].filter(Boolean).join(" · ");
      Object.assign(option, { id: `suggestion-${id}`, href, role: "option", tabIndex: -1 });
      option.append(Object.assign(new Image(40, 40), { src: picture.small, alt: "", className: "thumb" }), label);
      return option;
    });
    list.replaceChildren(...options);
    list.hidden = options.length === 0;
    input.ariaExpanded = `${!list.hidden}`;
    choose(-1);
  }

  function cancel(): void {
    clearTimeout(timer);
    request?.abort();
  }

  function close(): void {
    cancel();
    show([]);
  }

  function ask(): void {
    const q = input.value.trim();
    cancel();
    choose(-1);
    if (q.length < 2) {
      show([]);
      return;
    }
    timer = window.setTimeout(async () => {
      request = new AbortController();
      const { signal } = request;
      // Without suggestions the form still searches, so a failure needs no message.
      const answer = await fetch(`${endpoint}?${new URLSearchParams({ q })}`, { signal })
        .then((response) => response.json())
        .catch(() => null);
      if (!signal.aborted) show(answer?.suggestions ?? []);
    }, 120);
  }

  input.addEventListener("input", ask);
  input.addEventListener("blur", close);
  // Back restores a page as it was left, and leaving by Enter or by a suggestion never blurs the box.
  input.form?.addEventListener("submit", close);
  addEventListener("pagehide", close);
  input.addEventListener("keydown", (event) => {
    // While a Telex or VNI keyboard composes a letter, the keys are its own.
    if (event.isComposing) return;
    const stops = options.length + 1;
    if (event.key === "ArrowDown" && list.hidden) ask();
    else if (event.key === "ArrowDown") choose(((chosen + 2) % stops) - 1);
    else if (event.key === "ArrowUp" && !list.hidden) choose(((chosen + stops) % stops) - 1);
    else if (event.key === "Enter" && chosen >= 0) options[chosen]?.click();
    else if (event.key === "Escape" && !list.hidden) close();
    else return;
    event.preventDefault();
  });
  // Keeps the focus in the box, whose blur would remove the option before the click reached it.
  list.addEventListener("mousedown", (event) => event.preventDefault());
}
