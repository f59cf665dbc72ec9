"use client";

import { useEffect } from "react";

/** Each form that has been touched: what it held before, and whether it has been sent since. */
const touched = new Map<HTMLFormElement, { before: string; sent: boolean }>();

/** Read from the page, so that an edit made with a button, such as moving a picture, counts like a typed one. */
function contentOf(form: HTMLFormElement): string {
  const parts = form.querySelectorAll<HTMLInputElement>("input:not([type=hidden]), select, textarea, img");
  return JSON.stringify(Array.from(parts, ({ value, checked, src }) => [value, checked, src]));
}

/** A form that the browser has sent is done with. One that a script has sent is too, unless it shows a refusal. */
function isSaved(form: HTMLFormElement): boolean {
  return Boolean(touched.get(form)?.sent) && (form.hasAttribute("action") || !form.querySelector("[role=alert]"));
}

function watch({ type, target }: Event): void {
  const form = target instanceof Element && target.closest("form");
  // A search or a download has nothing to lose.
  if (!form || (form.hasAttribute("action") && form.getAttribute("method") !== "post")) return;
  // While it is being sent, it is too early to tell whether it was saved.
  if (form.querySelector(":scope > fieldset:disabled")) return;
  const known = isSaved(form) ? undefined : touched.get(form);
  // An edit that no press or focus came before, such as a dropped file, has already changed the form.
  const before = known?.before ?? (type === "input" ? "" : contentOf(form));
  touched.set(form, { before, sent: type === "submit" && !("previews" in form.dataset) });
}

function askIfEdited(event: Event): void {
  for (const [form, { before }] of touched) {
    if (form.isConnected && !isSaved(form) && contentOf(form) !== before) event.preventDefault();
  }
}

/** For a form marked `data-previews`, whose submit saves nothing, once its work has been started. */
export function forgetEdits(): void {
  touched.clear();
}

/** Has the browser ask before it leaves any form of the admin that holds unsaved edits. */
export function LeaveGuard(): null {
  useEffect(() => {
    const listening = new AbortController();
    const options = { capture: true, signal: listening.signal };
    for (const type of ["pointerdown", "focusin", "keydown", "input", "submit"]) addEventListener(type, watch, options);
    addEventListener("beforeunload", askIfEdited, options);
    return () => listening.abort();
  }, []);
  return null;
}
