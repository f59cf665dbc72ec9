import { hash } from "node:crypto";
import type { Sql } from "@/db/client";
import { Problem } from "@/lib/platform/http/problem";
import type { Realm } from "./realms";

/** Failures for one account from one address. They lock neither other accounts there, nor that account elsewhere. */
const PER_ACCOUNT: Record<Realm, number> = { admin: 10, shopper: 20 };
/** Failures for all accounts from one address. It stops a script, and leaves room for a whole office's typing. */
const PER_ADDRESS = 500;
export const THROTTLE_MINUTES = 10;

class TooManyFailures extends Problem {
  constructor() {
    super(429, `Too many failed sign-ins from this address. Try again in ${THROTTLE_MINUTES} minutes.`, {
      reason: "throttled",
    });
  }

  override get headers(): Record<string, string> {
    return { ...super.headers, "Retry-After": String(THROTTLE_MINUTES * 60) };
  }
}

interface Attempt {
  realm: Realm;
  email: string;
  address: string;
}

/** Runs a sign-in unless it has failed too often from its address, on any origin. One IPv6 /64 is one address. */
export async function throttled<T>(sql: Sql, { realm, email, address }: Attempt, run: () => Promise<T>): Promise<T> {
  const plain = address.replace(/^::ffff:(?=\d+\.)|%.*/i, "");
  const network = sql`network(${plain.includes(":") ? `${plain}/64` : plain}::inet)`;
  // The account comes first, so that tries at a locked account do not use up the address's allowance.
  const limits = [
    { counter: `${realm} ${hash("sha256", email.toLowerCase(), "base64url")}`, allowed: PER_ACCOUNT[realm] },
    { counter: realm, allowed: PER_ADDRESS },
  ];
  // Counted first and given back on success, so that guesses sent all at once are limited too.
  for (const { counter, allowed } of limits) {
    const { count } = await sql`
      INSERT INTO sign_in_failures AS f (realm, network, resets_at)
      VALUES (${counter}, ${network}, now() + make_interval(mins => ${THROTTLE_MINUTES}))
      ON CONFLICT (realm, network) DO UPDATE SET
        failures = CASE WHEN f.resets_at > now() THEN f.failures + 1 ELSE 1 END,
        resets_at = CASE WHEN f.resets_at > now() THEN f.resets_at ELSE excluded.resets_at END
      WHERE f.failures < ${allowed} OR f.resets_at <= now()`;
    if (count === 0) throw new TooManyFailures();
  }
  const result = await run();
  for (const { counter } of limits) {
    await sql`UPDATE sign_in_failures SET failures = failures - 1 WHERE realm = ${counter} AND network = ${network}`;
  }
  return result;
}
