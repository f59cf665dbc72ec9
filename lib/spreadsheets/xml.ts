import { Parser } from "saxen";
import { MAX_ROW_LENGTH, valueTooLong } from "./limits";

/** `name` is an element's name without its namespace prefix. `close` gets the text since the last tag opened. */
export interface Visitor {
  open?(name: string, attribute: (name: string) => string | undefined): void;
  close?(name: string, text: string, hasPrefix: boolean): void;
}

const localName = (name: string): string => name.slice(name.indexOf(":") + 1);

/** Parses XML as its slices arrive, and pauses after each. It expands no entity that the document declares. */
export async function* walkXml(slices: AsyncIterable<string>, { open, close }: Visitor): AsyncGenerator<void> {
  let text = "";
  let lengthSinceTag = 0;
  const parser = new Parser()
    .on("openTag", (tag, attributes, decode) => {
      text = "";
      lengthSinceTag = 0;
      open?.(localName(tag), (name) => {
        const all = attributes();
        // The one prefixed attribute that we need is a sheet's r:id, and a file may choose another prefix.
        const value = name === "id" ? Object.entries(all).find(([key]) => localName(key) === name)?.[1] : all[name];
        return value && decode(value);
      });
    })
    .on("text", (more, decode) => {
      text += decode(more);
    })
    .on("cdata", (more) => {
      text += more;
    })
    .on("closeTag", (tag) => close?.(localName(tag), text, tag.includes(":")));

  for await (const slice of slices) {
    lengthSinceTag += slice.length;
    parser.write(slice);
    if (lengthSinceTag > MAX_ROW_LENGTH) throw valueTooLong();
    yield;
  }
  parser.end();
}
