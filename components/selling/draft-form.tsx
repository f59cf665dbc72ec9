import type { ComponentProps, ReactNode } from "react";
import { call } from "@/components/browser/inline";
import { type DraftName, UNSENT } from "@/lib/checkout/cart/draft";
import { allowInlineScript } from "@/lib/platform/http/request-context";
import { DRAFT_ACTION, DRAFT_FORM } from "./draft-link";
import { PostForm } from "./form";

/** Once something is typed, sends the form to `action` on the way out. It runs from the HTML: see `browser/inline.ts`. */
function keepDraft(id: string, action: string, everyExit: boolean): void {
  const form = document.getElementById(id) as HTMLFormElement;
  let unsent = false;
  const address = form.querySelector("textarea");
  let typedAddress: string | undefined;
  form.addEventListener("input", () => {
    unsent = true;
    typedAddress = address?.value;
  });
  // When React hydrates a textarea, it writes the server's text over whatever was typed while it loaded.
  const restoreAddress = (): unknown =>
    address && typedAddress !== undefined && Object.assign(address, { value: typedAddress });
  if (address) new MutationObserver(restoreAddress).observe(address, { childList: true });
  form.addEventListener("submit", () => {
    unsent = false;
  });
  addEventListener("click", (event) => {
    const link = (event.target as Element).closest<HTMLAnchorElement>(
      everyExit ? "a[href^='/']" : "a[data-draft-link]",
    );
    if (!link || !unsent || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    const to = { name: "to", value: link.pathname + link.search, formAction: action, formNoValidate: true };
    form.appendChild(Object.assign(document.createElement("button"), to, { hidden: true })).click();
  });
  // Back, a search and the address bar cannot be held up, so the draft follows them.
  addEventListener("pagehide", () => unsent && everyExit && navigator.sendBeacon(action, new FormData(form)));
}

/** Writes the delivery details to a cookie as they are typed, in the form that `readDraft` reads. It too runs from the HTML. */
function keepUnsent(id: string, { cookie, seconds, fields }: typeof UNSENT): void {
  const form = document.getElementById(id) as HTMLFormElement;
  form.addEventListener("input", () => {
    const typed = Object.fromEntries(new FormData(form));
    if (!("address" in typed)) return;
    const values = Object.fromEntries(fields.map((name) => [name, typed[name]]));
    const json = new TextEncoder().encode(JSON.stringify({ values, invalid: [], userId: typed.userId }));
    const secure = location.protocol === "https:" ? "; Secure" : "";
    // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API would finish after a reload had begun.
    document.cookie = `${cookie}=${btoa(String.fromCharCode(...json))}; Max-Age=${seconds}; Path=/; SameSite=Lax${secure}`;
  });
}

/** A form whose typed values outlast leaving it: checkout's by any way out, and the account's by a `DraftLink`. */
export function DraftForm({ draft, send, ...form }: ComponentProps<typeof PostForm> & { draft: DraftName }): ReactNode {
  return (
    <>
      <PostForm id={DRAFT_FORM} send={{ ...send, draft }} {...form} />
      <script>{allowInlineScript(call(keepDraft, DRAFT_FORM, DRAFT_ACTION, draft === "checkout").source)}</script>
      {draft === "checkout" && <script>{allowInlineScript(call(keepUnsent, DRAFT_FORM, UNSENT).source)}</script>}
    </>
  );
}
