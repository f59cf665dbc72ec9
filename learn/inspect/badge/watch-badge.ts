/** All the code that a closed badge costs. The panel's code, styles and words are fetched when it is first opened. */
export function watchBadge(): void {
  let mounted = false;
  async function fill(): Promise<void> {
    const panel = document.getElementById("cache-panel");
    if (!panel?.matches(":popover-open")) return;
    const { mountPanel } = await import("./badge-panel");
    if (!mounted) mountPanel(panel);
    mounted = true;
  }
  // The event does not bubble, and the badge may have been opened before this code arrived.
  document.addEventListener("toggle", fill, { capture: true });
  if ("popover" in document.documentElement) fill();
}
