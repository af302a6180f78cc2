// Preloaded into a server: makes it listen on a free loopback port, and prints that port.
import { webcrypto } from "node:crypto";
import net from "node:net";

// Debian 12 has Node.js 18, which lacks this global.
globalThis.crypto ??= webcrypto;

const listen = net.Server.prototype.listen;
net.Server.prototype.listen = function (...given) {
  this.once("listening", () => console.log(`port ${this.address().port}`));
  return listen.call(this, 0, "127.0.0.1", ...given.filter((argument) => typeof argument === "function"));
};
