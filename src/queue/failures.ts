/** Says what a failure of the server or its client means. Their own errors can hold the password, so none is passed on. */
import { OrebodyError } from "../data/errors.js";
import type { Address } from "./address.js";

/** The queue's server or its workers cannot be reached, or cannot do the work. */
export class QueueError extends OrebodyError {
  override readonly name = "QueueError";
}

export const MORE_MEMORY = "Raise its maxmemory, or send less data.";

/** The first whose pattern is in an error's code or message applies. */
const ADVICE: readonly (readonly [RegExp, string])[] = [
  [/WRONGPASS|invalid password/, "The user name or password is wrong."],
  [/NOAUTH/, "The server needs a password, as in redis://:PASSWORD@host."],
  [
    /NOPERM|ACL failure|user executing the script/,
    "The user lacks a permission. These are enough: ~orebody:* +@all -@dangerous +info.",
  ],
  [/cluster mode|CROSSSLOT|CLUSTERDOWN|\bMOVED \d/, "A queue needs a server with cluster mode turned off."],
  [/\bOOM\b/, `The server is full. ${MORE_MEMORY}`],
  [/READONLY/, "The server is a replica. Use the address of its primary."],
  [/DB index/, "The server has no database of that number."],
  [/CERT_ALTNAME/, "The server's certificate is for another host. Use the name that is on it."],
  [/CERT_HAS_EXPIRED|CERT_NOT_YET_VALID/, "The server's certificate is out of date, or this machine's clock is wrong."],
  [
    /SELF_SIGNED|UNABLE_TO_(VERIFY|GET_ISSUER)|CERT_SIGNATURE/,
    "The server's certificate is not trusted. For a private authority, set NODE_EXTRA_CA_CERTS to its PEM file.",
  ],
];

const USUAL_ADVICE = "Check the URL (rediss:// with TLS, redis:// without), and that the server is running.";

export function explainFailure({ shown, options: { password } }: Address, error: unknown): QueueError {
  const { name, message, code } = Object(error);
  const said = name === "MaxRetriesPerRequestError" ? "the connection was lost" : String(message || code);
  // A server repeats the arguments of a command that it does not know, perhaps cut short.
  const cause = said.replace(/,? with args beginning with.*/s, "");
  const advice = ADVICE.find(([sign]) => sign.test(`${code} ${cause}`))?.[1] ?? USUAL_ADVICE;
  const safe = (password ? cause.replaceAll(password, "***") : cause).trim().replace(/\.$/, "");
  return new QueueError(`Cannot use the queue at ${shown}: ${safe}. ${advice}`);
}
