// The little that has to be known of SQL text without asking PostgreSQL: where its statements, words and parameters are.

export interface StatementText {
  /** Split at its parameters: text, the number of a parameter, text, and so on. It has no comments. */
  pieces: (string | number)[];
  /** Its keywords and names, as PostgreSQL folds them. */
  words: string[];
  /** The words that a parenthesis follows. */
  calls: string[];
  /** Whether it has a literal such as `'now'`, which may mean the moment at which it is parsed. */
  namesTheTime: boolean;
}

const TOKEN = new RegExp(
  [
    /(?<comment>--[^\n\r]*|\/\*)/,
    /[eE]'(?:[^'\\]|\\.|'')*'|'(?:[^']|'')*'|(?<quote>\$(?:[a-zA-Z_\x80-\uffff][\w\x80-\uffff]*)?\$).*?\k<quote>/,
    /"(?<quoted>(?:[^"]|"")*)"/,
    /(?<word>[a-zA-Z_\x80-\uffff][\w$\x80-\uffff]*)/,
    /\$(?<parameter>\d+)/,
    /\s+|./,
  ]
    .map((part) => part.source)
    .join("|"),
  "sy",
);

/** Comments nest. */
function endOfComment(text: string, from: number): number {
  const marks = /\/\*|\*\//g;
  marks.lastIndex = from;
  for (let depth = 1; depth > 0; ) {
    const mark = marks.exec(text);
    if (!mark) return text.length;
    depth += mark[0] === "/*" ? 1 : -1;
  }
  return marks.lastIndex;
}

export function splitStatements(text: string): StatementText[] {
  const statements: StatementText[] = [];
  const begin = (): StatementText => ({ pieces: [""], words: [], calls: [], namesTheTime: false });
  let statement = begin();
  let lastWord: string | undefined;
  for (let at = 0; at < text.length; ) {
    TOKEN.lastIndex = at;
    const { 0: token, groups: { comment, quoted, word, parameter } = {} } = TOKEN.exec(text) as RegExpExecArray;
    at = comment === "/*" ? endOfComment(text, TOKEN.lastIndex) : TOKEN.lastIndex;
    if (token === ";") {
      statements.push(statement);
      statement = begin();
    } else if (parameter) statement.pieces.push(Number(parameter), "");
    else statement.pieces[statement.pieces.length - 1] += comment ? " " : token;
    if (comment || !token.trim()) continue;
    if (token === "(" && lastWord) statement.calls.push(lastWord);
    if (/^'(now|today|tomorrow|yesterday)'$/i.test(token)) statement.namesTheTime = true;
    lastWord = word?.replace(/[A-Z]+/g, (letters) => letters.toLowerCase()) ?? quoted?.replaceAll('""', '"');
    if (lastWord) statement.words.push(lastWord);
  }
  return [...statements, statement].filter(({ words }) => words.length > 0);
}

/** `FOR UPDATE` and `FOR NO KEY UPDATE` only lock. */
export const hasWrite = ({ words }: StatementText): boolean =>
  words.some(
    (word, at) => /^(insert|update|delete|merge|truncate)$/.test(word) && !/^(for|key)$/.test(words[at - 1] ?? ""),
  );

/** `other` neither reads rows nor changes them. A `read` may still write, by a function. */
export type Effect = "read" | "write" | "begin" | "commit" | "rollback" | "other";

export function effectOf(statement: StatementText): Effect {
  const { words } = statement;
  const [first = ""] = words;
  if (/^(select|with|values|table)$/.test(first))
    return hasWrite(statement) || words.includes("into") ? "write" : "read";
  if (first === "begin" || first === "start") return "begin";
  if (first === "commit" || first === "end") return "commit";
  if (first === "rollback" || first === "abort") return words.includes("to") ? "other" : "rollback";
  return /^(set|reset|show|savepoint|release|lock|listen|unlisten|notify|deallocate|discard)$/.test(first)
    ? "other"
    : "write";
}

/** Whether it may change which table a name stands for. A role counts, because a search path can hold `$user`. */
export function changesSearchPath({ pieces, words, calls }: StatementText, parameters: readonly unknown[]): boolean {
  if (calls.includes("set_config")) return /search_path|\brole\b/i.test([...pieces, ...parameters].join());
  const isSetting = /^(set|reset|discard)$/.test(words[0] ?? "");
  return isSetting && words.some((word) => /^(search_path|schema|role|authorization|all)$/.test(word));
}
