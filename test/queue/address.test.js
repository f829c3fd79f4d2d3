import { execFile, execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createServer } from "node:net";
import { createServer as createTlsServer } from "node:tls";
import { inspect, promisify } from "node:util";
import { OptionError } from "orebody";
import { connectQueue, QueueError, startWorker } from "orebody/queue";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { readAddress } from "../../src/queue/address.js";
import { scratchFiles } from "../cli/support.js";
import { listen, relay, startRedis } from "./support.js";

/** What a plain listener hears from each kind of client, and the errors that they end with. */
async function overhear(spelling, answer = "-ERR no\r\n") {
  let heard = "";
  const listener = await listen(
    createServer((socket) =>
      socket.on("data", (bytes) => {
        heard += bytes.toString("latin1");
        socket.end(answer);
      }),
    ),
  );
  onTestFinished(listener.stop);
  const url = spelling.replace("HOST", `127.0.0.1:${listener.port}`);
  const errors = await Promise.all([connectQueue, startWorker].map((connect) => connect(url).catch((error) => error)));
  expect(inspect(errors, { depth: 9, showHidden: true })).not.toContain("s3cret");
  return { heard, errors };
}

describe("the password", () => {
  const TLS_HANDSHAKE = "\x16\x03";

  test.each([
    "rediss://:s3cret@HOST",
    "REDISS://:s3cret@HOST",
    "Rediss://ann:s3cret@HOST/2",
    " rediss://:s3cret@HOST",
    "\trediss://:s3cret@HOST\n",
    "redis\ns://:s3cret@HOST",
    "rediSS://:%73%33cret%2F@HOST/",
  ])("is not sent in clear to %j", async (spelling) => {
    const { heard, errors } = await overhear(spelling);
    expect(heard).not.toContain("s3cret");
    expect(heard.slice(0, 2)).toBe(TLS_HANDSHAKE);
    for (const error of errors) expect(error).toBeInstanceOf(QueueError);
  });

  test.each([
    "rediss://:s3cret@HOST?tls=",
    "rediss://:s3cret@HOST/0?tls=false",
    "rediss://HOST?password=s3cret&tls=",
    "redis://:s3cret@HOST?tls=true",
    "redis://:s3cret@HOST?ssl=true",
    "rediss://:s3cret@HOST#x",
    "rediss://:s3cret%ff@HOST",
    "rediss://:s3cret%@HOST",
    "rediss://HOST/s3cret",
  ])("is not sent at all to %j", async (spelling) => {
    const { heard, errors } = await overhear(spelling);
    expect(heard).toBe("");
    for (const error of errors) expect(error).toBeInstanceOf(OptionError);
  });

  test("is sent, decoded, where the URL asks for no TLS", async () => {
    const { heard } = await overhear(" REDIS://a%40b:s3cret%2F%25@HOST");
    expect(heard).toContain("\r\na@b\r\n$8\r\ns3cret/%\r\n");
  });

  test.each([
    ["-ERR s3cret-and-more is wrong\r\n", /\*\*\* is wrong/],
    ["-ERR unknown command 'x', with args beginning with: 's3cret-a\r\n", /unknown command 'x'\. /],
  ])("is left out when the server repeats it: %j", async (answer, message) => {
    const { errors } = await overhear("redis://:s3cret-and-more@HOST", answer.repeat(4));
    for (const error of errors) expect(error.message).toMatch(message);
  });
});

test("an IPv6 address loses its brackets, and is not a server name", () => {
  expect(readAddress("REDISS://ann:p%3Aw@[::1]/3")).toEqual({
    shown: "rediss://[::1]/3",
    options: { host: "::1", port: 6379, db: 3, username: "ann", password: "p:w", tls: { rejectUnauthorized: true } },
  });
});

describe("TLS", () => {
  const file = scratchFiles();
  let server;

  function certify(name, ...flags) {
    const [key, cert] = [file(`${name}.key`), file(`${name}.pem`)];
    const request = `req -x509 -nodes -days 2 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=${name}`;
    execFileSync("openssl", [...request.split(" "), "-keyout", key, "-out", cert, ...flags], { stdio: "pipe" });
  }

  beforeAll(async () => {
    server = await startRedis();
    certify("authority");
    const signed = ["-CA", file("authority.pem"), "-CAkey", file("authority.key")];
    for (const name of ["localhost", "other.example"])
      certify(name, ...signed, "-addext", `subjectAltName=DNS:${name}`);
  });
  afterAll(() => server?.stop());

  const PROGRAM = `
    import { cart, crossValidate } from "orebody";
    import { connectQueue, startWorker } from "orebody/queue";
    const [queue, worker] = [await connectQueue(process.argv[1]), await startWorker(process.argv[1])];
    const call = [cart(), Array.from({ length: 40 }, (_, row) => [row % 7]), [..."aab".repeat(13), "b"]];
    console.log(String((await queue.crossValidate(...call)).scores) === String(crossValidate(...call).scores));
    await Promise.all([queue.close(), worker.close()]);`;

  /** Runs a caller and a worker through a front that, like a host's, serves only those who name it. */
  async function runThrough(certificate, env) {
    const [key, cert] = ["key", "pem"].map((ending) => readFileSync(file(`${certificate}.${ending}`)));
    const serve = (socket) => (socket.servername === "localhost" ? relay(socket, server.port) : socket.destroy());
    const front = await listen(createTlsServer({ key, cert }, serve), "localhost");
    onTestFinished(front.stop);
    const url = server.url.replace("redis:", "rediss:").replace(/@.*/, `@localhost:${front.port}`);
    const flags = ["--input-type=module", "-e", PROGRAM, url];
    return promisify(execFile)(process.execPath, flags, { env: { ...process.env, ...env } }).catch((error) => error);
  }
  const trusting = () => ({ NODE_EXTRA_CA_CERTS: file("authority.pem") });

  test("names the server, and trusts a private authority that it is given", async () => {
    expect(await runThrough("localhost", trusting())).toMatchObject({ stdout: "true\n", stderr: "" });
  });

  test.each([
    ["an unknown authority", "localhost", () => ({}), /not trusted.*NODE_EXTRA_CA_CERTS/],
    [
      "one even with Node's checks turned off",
      "localhost",
      () => ({ NODE_TLS_REJECT_UNAUTHORIZED: "0" }),
      /not trusted/,
    ],
    ["another host's certificate", "other.example", trusting, /other\.example.*certificate is for another host/],
  ])("refuses %s", async (_, certificate, env, message) => {
    const { stderr } = await runThrough(certificate, env());
    expect(stderr).toMatch(message);
    expect(stderr).not.toContain("s3cret");
  });
});
