import { hash } from "node:crypto";
import { and, eq, lt, lte, or } from "drizzle-orm";
import type { Sql } from "@/db/client";
import { expr, NOW, orm } from "@/db/orm";
import { signInFailures } from "@/db/schema/auth";
import { Problem } from "@/lib/platform/http/problem";
import { requestContext } from "@/lib/platform/http/request-context";
import type { Realm } from "./realms";

/** Failures for one account from one address. They lock neither other accounts there, nor that account elsewhere. */
const PER_ACCOUNT: Record<Attempt["realm"], number> = { admin: 10, shopper: 20, reset: 10, discount: 20 };
/** Failures for all accounts from one address. It stops a script, and leaves room for a whole office's typing. */
const PER_ADDRESS = 500;
/** A guest can start a new cart for every guess at a discount code, so only this limit holds them. */
const CODES_PER_ADDRESS = 100;
export const THROTTLE_MINUTES = 10;

class TooManyFailures extends Problem {
  constructor(realm: Attempt["realm"]) {
    const what = realm === "reset" ? "password resets" : realm === "discount" ? "wrong codes" : "failed sign-ins";
    super(429, `Too many ${what} from this address. Try again in ${THROTTLE_MINUTES} minutes.`, {
      reason: "throttled",
    });
  }

  override get headers(): Record<string, string> {
    return { ...super.headers, "Retry-After": String(THROTTLE_MINUTES * 60) };
  }
}

interface Attempt {
  /** Every request for a password reset counts, since each one can send mail. */
  realm: Realm | "reset" | "discount";
  /** For a discount code, the cart's owner. */
  email: string;
}

/** Runs a sign-in unless it has failed too often from the request's address, on any origin. One IPv6 /64 is one address. */
export async function throttled<T>(sql: Sql, attempt: Attempt, run: () => Promise<T>): Promise<T> {
  // Counted first and given back on success, so that guesses sent all at once are limited too.
  const giveBack = await countAttempt(sql, attempt);
  const result = await run();
  await giveBack();
  return result;
}

/** Counts an attempt, or refuses it with a 429. The function that it returns takes the count back. */
export async function countAttempt(sql: Sql, { realm, email }: Attempt): Promise<() => Promise<void>> {
  const address = requestContext().clientAddress || "0.0.0.0";
  const plain = address.replace(/^::ffff:(?=\d+\.)|%.*/i, "");
  const network = expr`network(${plain.includes(":") ? `${plain}/64` : plain}::inet)`;
  // The account comes first, so that tries at a locked account do not use up the address's allowance.
  const limits = [
    { counter: `${realm} ${hash("sha256", email.toLowerCase(), "base64url")}`, allowed: PER_ACCOUNT[realm] },
    { counter: realm, allowed: realm === "discount" ? CODES_PER_ADDRESS : PER_ADDRESS },
  ];
  const { failures, resetsAt } = signInFailures;
  const expired = lte(resetsAt, NOW);
  const later = expr`now() + make_interval(mins => ${THROTTLE_MINUTES})`;
  for (const { counter, allowed } of limits) {
    const { count } = await orm(sql)
      .insert(signInFailures)
      .values({ counter, network, resetsAt: later })
      .onConflictDoUpdate({
        target: [signInFailures.counter, signInFailures.network],
        set: {
          failures: expr`CASE WHEN ${expired} THEN 1 ELSE ${failures} + 1 END`,
          resetsAt: expr`CASE WHEN ${expired} THEN ${later} ELSE ${resetsAt} END`,
        },
        setWhere: or(lt(failures, allowed), expired),
      });
    if (count === 0) throw new TooManyFailures(realm);
  }
  return async () => {
    for (const { counter } of limits) {
      await orm(sql)
        .update(signInFailures)
        .set({ failures: expr`${failures} - 1` })
        .where(and(eq(signInFailures.counter, counter), eq(signInFailures.network, network)));
    }
  };
}
