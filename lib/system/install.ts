import { createInterface } from "node:readline/promises";
import { shellQuote } from "@/lib/platform/shell-quote";
import { isOnPath, PROGRAMS, type Program, type ProgramName } from "./programs";
import { step } from "./progress";
import { runProgram } from "./run";

const isRoot = (): boolean => process.getuid?.() === 0;

/**
 * Debian starts a server on installing it, unless policy-rc.d forbids that, and enables it for the next boot. The
 * script holds no single quote, so that it can be printed inside a pair of them.
 */
const aptScript = (packages: string, services: string): string => `
  set -e
  policy=/usr/sbin/policy-rc.d
  if [ ! -e $policy ]; then
    trap "rm -f $policy" EXIT; trap "exit 1" HUP INT TERM
    printf "#!/bin/sh\\nexit 101\\n" > $policy; chmod +x $policy
  fi
  apt-get update -q || true
  DEBIAN_FRONTEND=noninteractive apt-get install -qy --no-install-recommends ${packages}
  for service in ${services}; do systemctl disable $service 2>/dev/null || true; done`;

/** The command that installs the programs here, if a package manager has them all. */
function installer(names: readonly ProgramName[]): [command: string, ...args: string[]] | undefined {
  const programs: Program[] = names.map((name) => PROGRAMS[name]);
  const all = (field: "apt" | "brew" | "services") => [...new Set(programs.flatMap((each) => each[field] ?? []))];
  if (isOnPath("apt-get")) {
    const args = ["-c", aptScript(all("apt").join(" "), all("services").join(" "))];
    return isRoot() ? ["/bin/sh", ...args] : ["sudo", "/bin/sh", ...args];
  }
  if (isOnPath("brew") && programs.every(({ brew }) => brew)) return ["brew", "install", ...all("brew")];
}

/** What a person can do about missing programs. A command in it is the very one that we would run. */
export function installAdvice(names: readonly ProgramName[]): string {
  const command = installer(names);
  if (command) return `This installs what is missing, and starts no service:\n\n${command.map(shellQuote).join(" ")}\n`;
  return names.includes("varnish-modules") && isOnPath("brew")
    ? "Homebrew's Varnish comes without the modules: build them from https://github.com/varnish/varnish-modules."
    : "Install with your package manager.";
}

async function mayInstall(names: ProgramName[]): Promise<boolean> {
  if (isRoot() || process.env.CI) return true;
  if (!process.stdin.isTTY) return false;
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await terminal.question(`${installAdvice(names)}\nRun it? [Y/n] `).catch(() => "n");
  terminal.close();
  return /^(y|yes)?$/i.test(answer.trim());
}

/** Installs those of the system programs that are missing, or throws the command that would. */
export async function ensurePrograms(names: ProgramName[]): Promise<void> {
  const missing = (): ProgramName[] => names.filter((name) => PROGRAMS[name].find().length === 0);
  if (missing().length === 0) return;

  const [command, ...args] = installer(missing()) ?? [];
  if (command && (await mayInstall(missing()))) {
    await step(`Installing ${missing().join(", ")}`, () =>
      runProgram(command, args, { stdio: ["inherit", 2, 2] }).catch(({ message }) => console.error(message)),
    );
    if (missing().length === 0) return;
  }
  const advice = `${installAdvice(missing())}\nOr run the shop in containers: docker compose up`;
  throw new Error(`missing ${missing().join(", ")}. ${advice}`);
}
