// Loaded with --import, this makes a process behave as if its machine's clock were five seconds behind.
import { ServerResponse } from "node:http";

const TrueDate = Date;
const now = () => TrueDate.now() - 5000;

globalThis.Date = new Proxy(TrueDate, {
  construct: (target, values, subclass) => Reflect.construct(target, values.length > 0 ? values : [now()], subclass),
  get: (target, name) => (name === "now" ? now : target[name]),
});
Object.defineProperty(performance, "timeOrigin", { value: performance.timeOrigin - 5000 });

// Node.js writes its default Date header from a clock that a script cannot replace.
const { writeHead } = ServerResponse.prototype;
ServerResponse.prototype.writeHead = function (...values) {
  if (!this.hasHeader("Date")) this.setHeader("Date", new Date().toUTCString());
  return writeHead.apply(this, values);
};
