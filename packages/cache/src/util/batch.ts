/** A batch of this many leaves at once, so that Redis works on it while this process gathers the next. */
const ENOUGH = 96;

interface Batch<In, Out> {
  items: In[];
  result: Promise<Out[]>;
  send(): void;
}

/**
 * Merges the calls made during one pass of the event loop into one call of `run`. A caller never joins a batch that has
 * been sent, so its answer is never older than its call.
 */
export function batchByTurn<In, Out>(run: (items: In[]) => Promise<Out[]>): (items: In[]) => Promise<Out[]> {
  let open: Batch<In, Out> | null = null;

  function begin(): Batch<In, Out> {
    const items: In[] = [];
    let send!: () => void;
    const result = new Promise<Out[]>((resolve) => {
      send = () => {
        clearImmediate(endOfTurn);
        open = null;
        resolve(run(items));
      };
    });
    const endOfTurn = setImmediate(send);
    return { items, result, send };
  }

  return (added) => {
    open ??= begin();
    const { items, result, send } = open;
    const from = items.length;
    for (const item of added) items.push(item);
    if (items.length >= ENOUGH) send();
    return result.then((all) => all.slice(from, from + added.length));
  };
}
