/** Resolves when someone asks us to stop. */
export function stopRequested(): Promise<void> {
  return new Promise((resolve) => {
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => resolve());
    // npx passes a signal to its shell, which dies without passing it on.
    const parent = process.ppid;
    if (process.env.npm_lifecycle_event === "npx") setInterval(() => process.ppid !== parent && resolve(), 250).unref();
  });
}
