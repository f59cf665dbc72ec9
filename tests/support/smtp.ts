import { once } from "node:events";
import { simpleParser } from "mailparser";
import { SMTPServer } from "smtp-server";

export interface Received {
  /** The envelope's recipients. */
  to: string[];
  from: { name: string; address: string };
  subject: string;
  text: string;
  html: string;
  headers: Map<string, unknown>;
}

export interface MailServer {
  url: string;
  received: Received[];
  /** Runs before each recipient is accepted. It can wait, or throw an error that has a `responseCode`. */
  onRecipient(address: string): unknown;
  stop(): Promise<void>;
}

/** A real SMTP server on loopback, which asks for a password and keeps what it gets. */
export async function startMailServer(port = 0, host = "127.0.0.1"): Promise<MailServer> {
  const smtp = new SMTPServer({
    disabledCommands: ["STARTTLS"],
    allowInsecureAuth: true,
    disableReverseLookup: true,
    closeTimeout: 100,
    onAuth: ({ username, password }, _, done) =>
      done(password === "p@ss" ? null : new Error("Wrong password"), { user: username }),
    onRcptTo: ({ address }, _, done) =>
      Promise.resolve(address)
        .then(server.onRecipient)
        .then(() => done(), done),
    async onData(stream, { envelope }, done) {
      const { from, subject, text, html, headers } = await simpleParser(stream);
      const to = envelope.rcptTo.map(({ address }) => address);
      server.received.push({ to, from: from.value[0], subject, text, html, headers });
      done();
    },
  });
  // A client that gives up resets its connection.
  smtp.on("error", () => {});
  await once(smtp.listen(port, host), "listening");
  const server: MailServer = {
    url: `smtp://shop:p%40ss@${host}:${smtp.server.address().port}`,
    received: [],
    onRecipient() {},
    stop: () => new Promise((resolve) => smtp.close(resolve)),
  };
  return server;
}
