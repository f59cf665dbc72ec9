import { existsSync, readdirSync } from "node:fs";
import { delimiter, join } from "node:path";

/** Where Homebrew lives: wherever its shell set-up says, and by default on Apple silicon, Intel Macs and Linux. */
const inHomebrew = (folder: string): string[] =>
  [process.env.HOMEBREW_PREFIX, "/opt/homebrew", "/usr/local", "/home/linuxbrew/.linuxbrew"].flatMap((prefix) =>
    prefix ? join(prefix, folder) : [],
  );

const children = (folder: string, pattern: RegExp): string[] =>
  (existsSync(folder) ? readdirSync(folder) : [])
    .filter((name) => pattern.test(name))
    .sort((a, b) => b.localeCompare(a, "en", { numeric: true }))
    .map((name) => join(folder, name));

function locate(names: string[], folders: string[] = []): string[] {
  // Package managers often put servers outside an ordinary user's PATH.
  const usual = ["/usr/sbin", ...inHomebrew("bin"), ...inHomebrew("sbin")];
  const everywhere = [...(process.env.PATH ?? "").split(delimiter).filter(Boolean), ...usual, ...folders];
  return names.flatMap((name) => everywhere.map((folder) => join(folder, name))).filter(existsSync);
}

const postgresFolders = (): string[] =>
  [
    ...children("/usr/lib/postgresql", /^\d+$/),
    ...children("/usr", /^pgsql-/),
    ...inHomebrew("opt").flatMap((folder) => children(folder, /^postgresql/)),
  ].map((folder) => join(folder, "bin"));

/** Homebrew keeps psql off the PATH, so a command that is printed for pasting names it in full. */
export const findPsql = (): string | undefined => locate(["psql"], postgresFolders())[0];

export interface Program {
  /** Every copy on this machine, the preferred one first. */
  find(): string[];
  apt: string;
  /** Absent if Homebrew has no formula for it. */
  brew?: string;
  /** The system service that Debian's package would enable. */
  services?: string;
}

export const PROGRAMS = {
  postgres: {
    find: () => locate(["postgres"], postgresFolders()),
    apt: "postgresql",
    brew: "postgresql@17",
    services: "postgresql",
  },
  redis: {
    find: () => locate(["redis-server", "valkey-server"]),
    apt: "redis-server",
    brew: "redis",
    services: "redis-server",
  },
  varnish: { find: () => locate(["varnishd"]), apt: "varnish", brew: "varnish", services: "varnish varnishncsa" },
  "varnish-modules": {
    find: () =>
      ["/usr/lib", "/usr/lib64", ...inHomebrew("lib"), ...children("/usr/lib", /-linux-/)]
        .map((folder) => join(folder, "varnish/vmods/libvmod_xkey.so"))
        .filter(existsSync),
    apt: "varnish-modules",
  },
  chromium: {
    find: () =>
      process.env.CHROMIUM_PATH
        ? [process.env.CHROMIUM_PATH]
        : locate(
            ["chromium", "google-chrome", "chromium-browser", "Google Chrome"],
            ["/Applications/Google Chrome.app/Contents/MacOS"],
          ),
    apt: "chromium chromium-headless-shell",
    brew: "google-chrome",
  },
  caddy: { find: () => locate(["caddy"]), apt: "caddy", brew: "caddy", services: "caddy" },
  firefox: {
    find: () => locate(["firefox-esr", "firefox"], ["/Applications/Firefox.app/Contents/MacOS"]),
    apt: "firefox-esr",
    brew: "firefox",
  },
  pgbouncer: { find: () => locate(["pgbouncer"]), apt: "pgbouncer", brew: "pgbouncer", services: "pgbouncer" },
  openssl: { find: () => locate(["openssl"]), apt: "openssl", brew: "openssl" },
  pgrep: { find: () => locate(["pgrep"]), apt: "procps", brew: "proctools" },
  git: { find: () => locate(["git"]), apt: "git", brew: "git" },
  wrk: { find: () => locate(["wrk"]), apt: "wrk", brew: "wrk" },
} satisfies Record<string, Program>;

export type ProgramName = keyof typeof PROGRAMS;

export const isOnPath = (name: string): boolean => locate([name]).length > 0;

export function programPath(name: ProgramName): string {
  const [path] = PROGRAMS[name].find();
  if (!path) throw new Error(`${name} is not installed`);
  return path;
}
