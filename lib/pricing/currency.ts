/** The shop's one currency. Every amount in SQL, JSON and code is a whole number of its minor units: đồng, cents, fils. */
export interface Currency {
  /** ISO 4217. */
  code: string;
  decimals: number;
}

// These follow ISO 4217. Intl's own decimals change between its versions, which would change what stored amounts mean.
const NO_DECIMALS = "BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX VND VUV XAF XOF XPF";
const THREE_DECIMALS = "BHD IQD JOD KWD LYD OMR TND";

/** An origin learns it from the database as it starts, and its child processes inherit it. A page carries it on `<html>`. */
export function currency(): Currency {
  const code =
    (typeof document === "undefined" ? process.env.SHOP_CURRENCY : document.documentElement.dataset.currency) || "VND";
  return { code, decimals: NO_DECIMALS.includes(code) ? 0 : THREE_DECIMALS.includes(code) ? 3 : 2 };
}

/** The currencies whose everyday prices have one, two, three or four more digits than prices in dollars. */
const MORE_DIGITS = [
  "AED BRL CNY CZK DKK EGP GHS HKD MAD MDL MXN MYR NOK PLN QAR RON SAR SEK THB TRY TWD UAH UYU ZAR",
  "ALL AMD BDT DJF DOP DZD ETB HUF INR ISK JMD JPY KES KMF KZT LKR MKD NPR PHP PKR RSD RUB VUV XPF",
  "ARS BIF CLP COP CRC IQD KHR KRW MMK MNT NGN RWF TZS UGX XAF XOF",
  "GNF IDR IRR LAK LBP PYG UZS VND",
];

/**
 * An amount with the same leading digits that suits the shop's currency: 50,000 đồng becomes $5 or ¥500. It sizes price
 * bands, rounding steps and sample prices, and is no exchange rate.
 */
export function scaleFromDong(dong: number): number {
  const { code, decimals } = currency();
  const digits = MORE_DIGITS.findIndex((codes) => codes.includes(code)) + 1;
  return Math.ceil(Number(`${dong}e${digits + decimals - 4}`));
}
