/** The options that search engines have an attribute for, by the English and Vietnamese words in an option's name. */
const WORDS = {
  color: ["color", "colour", "màu"],
  size: ["size", "cỡ", "thước"],
  material: ["material", "fabric", "liệu"],
  pattern: ["pattern", "tiết"],
};

type Attribute = keyof typeof WORDS;

interface Chosen {
  name: string;
  value: string;
}

/** Merchant Center and schema.org give these four the same names. Any other option is left in `others`. */
export function variantAttributes(options: Chosen[]): { known: Partial<Record<Attribute, string>>; others: Chosen[] } {
  const known: Partial<Record<Attribute, string>> = {};
  const others: Chosen[] = [];
  for (const option of options.filter(({ value }) => value)) {
    const words = option.name
      .normalize()
      .toLowerCase()
      .split(/\P{L}+/u);
    const attribute = (Object.keys(WORDS) as Attribute[]).find(
      (name) => !known[name] && WORDS[name].some((word) => words.includes(word)),
    );
    if (attribute) known[attribute] = option.value;
    else others.push(option);
  }
  return { known, others };
}
