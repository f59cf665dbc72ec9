interface Parameter {
  label: string;
  min: number;
  usual: number;
  max: number;
}

interface Description {
  title: string;
  question: string;
  parameters: Record<string, Parameter>;
}

const whole = (label: string, min: number, usual: number, max: number): Parameter => ({ label, min, usual, max });

/** What the lab can run. The bounds keep any run to a few minutes on a small machine. */
export const EXPERIMENTS = {
  stampede: {
    title: "Stampede",
    question: "Many readers miss one key at once. How many of them reach the database?",
    parameters: {
      readers: whole("Readers in the burst", 1, 12, 100),
      processes: whole("Server processes", 1, 2, 4),
      loadMs: whole("Load time in the burst, ms", 10, 250, 2000),
      rate: whole("Steady readers a second (λ)", 4, 80, 200),
      steadyLoadMs: whole("Load time under steady readers (W), ms", 10, 156, 300),
      trials: whole("Cold keys at each rate", 1, 30, 60),
    },
  },
  midnight: {
    title: "Midnight",
    question: "A deploy at 23:50, a 600 s TTL and a sale at 00:00. Which remedy cures which part of the night?",
    parameters: {
      speed: whole("Times faster than the clock", 30, 60, 300),
      rate: whole("Listing reads a second before midnight", 20, 200, 400),
      jump: whole("Times more traffic after midnight", 1, 3, 4),
      loadMs: whole("Load time of a listing, ms", 10, 100, 200),
      products: whole("Prices that change", 100, 12_000, 48_000),
    },
  },
  "stale-price": {
    title: "Stale price",
    question: "A price changes. How long does the old one survive under each way of invalidating it?",
    parameters: {
      ttlMs: whole("TTL, ms", 1000, 3000, 10_000),
      products: whole("Changes averaged for no invalidation", 2, 40, 100),
    },
  },
  patterns: {
    title: "Patterns",
    question: "Cache-aside, read-through, write-through or write-behind: what does each cost, and what can it lose?",
    parameters: {
      samples: whole("Timed operations of each kind", 10, 300, 2000),
      flushMs: whole("Time between write-behind flushes, ms", 100, 1000, 5000),
    },
  },
  tiers: {
    title: "Tiers",
    question: "A cache inside each server is the fastest there is. Can two of them agree, and what is Redis for?",
    parameters: {
      ttlMs: whole("TTL, ms", 1000, 3000, 10_000),
      reads: whole("Timed reads", 100, 5000, 50_000),
    },
  },
  "hit-ratio": {
    title: "Hit ratio",
    question: "What hit ratio do a catalogue, a TTL and a level of traffic give, and what happens when Redis is full?",
    parameters: {
      keys: whole("Keys", 1000, 48_000, 5_000_000),
      ttl: whole("TTL, s", 4, 600, 3600),
      rate: whole("Reads a second", 100, 2700, 20_000),
      memoryMb: whole("Room in the full Redis, MB", 1, 2, 4),
    },
  },
  edge: {
    title: "Edge",
    question: "With three edges in front, which response headers help, and which hurt?",
    parameters: {
      products: whole("Product pages", 1, 200, 1000),
      shoppers: whole("Shoppers", 6, 60, 300),
      renderMs: whole("Render time of the slow page, ms", 20, 200, 1000),
      watchSeconds: whole("Time to watch the slow page, s", 2, 5, 20),
    },
  },
  "forgotten-tag": {
    title: "Forgotten tag",
    question: "A cached value is made from two tables. Which tags keep it right, and at what cost?",
    parameters: { products: whole("Product cards", 10, 100, 1000) },
  },
} satisfies Record<string, Description>;

export type ExperimentName = keyof typeof EXPERIMENTS;
export type ParametersOf<Name extends ExperimentName> = Record<keyof (typeof EXPERIMENTS)[Name]["parameters"], number>;

export const EXPERIMENT_NAMES = Object.keys(EXPERIMENTS) as ExperimentName[];

export function isExperiment(name: string): name is ExperimentName {
  return Object.hasOwn(EXPERIMENTS, name);
}

export function parametersOf(name: ExperimentName): [string, Parameter][] {
  return Object.entries((EXPERIMENTS[name] as Description).parameters);
}

/** `loadMs` is `load-ms` on the command line. */
export function flagOf(key: string): string {
  return key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
}

/** The arguments after `cho-pho` that repeat a run. */
export function commandFor(name: ExperimentName, values: Record<string, number>): string[] {
  const changed = parametersOf(name).filter(([key, { usual }]) => (values[key] ?? usual) !== usual);
  return ["lab", name, ...changed.map(([key]) => `--${flagOf(key)}=${values[key]}`)];
}
