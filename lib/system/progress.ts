/** Runs one step of a command, and says when it starts. Progress goes to stderr, so that stdout holds results only. */
export function step<T>(title: string, work: () => Promise<T>): Promise<T> {
  console.error(`[${process.uptime().toFixed(1).padStart(5)} s] ${title}`);
  return work();
}

const BAR_WIDTH = 30;

/** A bar that redraws itself on a terminal. A log gets a line for each tenth instead. */
export function progressBar(total: number): { show(done: number): void; end(done: number): void } {
  const { isTTY } = process.stderr;
  let lastTenth = -1;
  function show(done: number): void {
    const share = total > 0 ? done / total : 1;
    const bar = "#".repeat(Math.floor(share * BAR_WIDTH)).padEnd(BAR_WIDTH, "-");
    const line = `[${bar}] ${done.toLocaleString("en")} of ${total.toLocaleString("en")}`;
    if (isTTY) process.stderr.write(`\r${line}`);
    else if (Math.floor(share * 10) > lastTenth) console.error(line);
    lastTenth = Math.floor(share * 10);
  }
  return {
    show,
    end(done) {
      show(done);
      if (isTTY) console.error();
    },
  };
}
