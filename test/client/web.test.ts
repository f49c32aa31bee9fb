import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { basename, dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { after, before, test } from "node:test";
import { WebSocket } from "ws";
import { limits } from "../../shared/limits.ts";
import { scratch, until } from "../support/scratch.ts";
import { startXone } from "../support/xone.ts";
import { startBridge } from "../web/bridge.ts";
import { inBackground } from "./run.ts";

const FILES = ["GET /", "GET /tasks/1/diff", "GET /board.js", "GET /board.css", "GET /board.woff2"];
const PRIVATE = ["POST /session", "POST /files?name=a", "DELETE /files?path=a", "GET /rpc", "GET /other", "PUT /"];

/** A bridge, and what its own page would send it. A header that is given as undefined is left out. */
async function bridgeOf(t, args) {
  const bridge = await startBridge(t, xone, args);
  const { port, origin, host } = bridge.url;
  const defined = (headers) => Object.fromEntries(Object.entries(headers).filter(([, value]) => value !== undefined));
  bridge.ask = async (route, { token = bridge.token, body, ...given } = {}) => {
    const [method, path] = route.split(" ");
    const headers = defined({ host, origin, authorization: token ? `Bearer ${token}` : undefined, ...given });
    const [response] = await once(request({ host: "127.0.0.1", port, method, path, headers }).end(body), "response");
    return { status: response.statusCode, headers: response.headers, body: await text(response) };
  };
  /** Resolves with the WebSocket, or with the status that refused it. */
  bridge.dial = ({ token = bridge.token, ...given } = {}) =>
    new Promise((resolve) => {
      const headers = defined({ host, origin, ...given });
      const socket = new WebSocket(`ws://127.0.0.1:${port}/rpc`, token ? ["xone", token] : ["xone"], { headers });
      socket.on("open", () => resolve(socket)).on("unexpected-response", (_, { statusCode }) => resolve(statusCode));
    });
  bridge.token = JSON.parse((await bridge.ask("POST /login", { token: bridge.code })).body).token;
  return bridge;
}

async function rpc(socket, method) {
  socket.send(JSON.stringify({ jsonrpc: "2.0", id: 1, method, params: {} }));
  const [answer] = await once(socket, "message");
  socket.close();
  return JSON.parse(answer);
}

const endings = [];
const scope = { after: (end) => endings.push(end) };
const temporary = scratch();
let xone = null;
let board = null;
before(async () => {
  xone = await startXone(scope, {}, { TMPDIR: temporary });
  board = await bridgeOf(scope);
});
after(() => Promise.all(endings.map((end) => end())));

const uploads = () => readdirSync(temporary).filter((name) => name.startsWith("xone-upload"));

test("the board's own page gets its files, its session and the daemon", async () => {
  assert.match(board.url.href, /^http:\/\/127\.0\.0\.1:\d+\/#code=[\w-]{43}$/);
  for (const route of FILES)
    assert.equal((await board.ask(route, { origin: undefined, token: null })).status, 200, route);
  assert.equal(JSON.parse((await board.ask("POST /session")).body).readOnly, false);
  assert.equal((await rpc(await board.dial(), "daemon.status")).result.pid, xone.process.pid);
  for (const path of ["/xoned.js", "/../package.json", "//board.js"])
    assert.equal((await board.ask(`GET ${path}`)).status, 404);
});

test("a foreign Host, or an Origin on another loopback port, is refused on every route and on the WebSocket", async () => {
  const { port } = board.url;
  const foreign = [
    ...[`board.example:${port}`, `localhost:${port}`, "127.0.0.1", `127.0.0.1:${port}0`].map((host) => ({ host })),
    ...[`http://127.0.0.1:${Number(port) + 1}`, `https://127.0.0.1:${port}`, "null"].map((origin) => ({ origin })),
  ];
  for (const headers of foreign) {
    for (const route of [...FILES, ...PRIVATE, "POST /login", "OPTIONS /files"]) {
      assert.equal((await board.ask(route, headers)).status, 403, `${route} ${JSON.stringify(headers)}`);
    }
    assert.equal(await board.dial(headers), 403);
  }
  assert.equal((await board.ask("POST /session", { origin: undefined })).status, 403);
  assert.equal(await board.dial({ origin: undefined }), 403);
});

test("without the token there is nothing but the page's own files, and its code works once", async () => {
  for (const token of [null, "wrong", board.code]) {
    for (const route of [...PRIVATE, "POST /login"])
      assert.equal((await board.ask(route, { token })).status, 401, route);
    assert.equal(await board.dial({ token }), 401);
  }
  assert.equal((await board.ask("POST /login")).status, 401);
  assert.deepEqual(uploads(), []);
});

test("every answer forbids framing, remote content and inline script, and sets no cookie", async () => {
  for (const route of [...FILES, "POST /session", "POST /login", "GET /other"]) {
    const { headers } = await board.ask(route);
    const policy = headers["content-security-policy"].split("; ");
    for (const rule of ["default-src 'none'", "frame-ancestors 'none'", "img-src 'self'", "script-src 'self'"]) {
      assert.ok(policy.includes(rule), `${route}: ${rule}`);
    }
    assert.doesNotMatch(policy.join(), /unsafe|\*|https?:/);
    assert.deepEqual([headers["set-cookie"], headers["access-control-allow-origin"]], [undefined, undefined]);
  }
});

test("an upload is private, stays in its folder and within the limit, and only an upload can be removed", async () => {
  const put = (name, body = "x") => board.ask(`POST /files?name=${encodeURIComponent(name)}`, { body });
  const remove = (path) => board.ask(`DELETE /files?path=${encodeURIComponent(path)}`);
  const bytes = Buffer.of(0, 255, 13, 10);
  const { path } = JSON.parse((await put("écran 1.png", bytes)).body);
  assert.deepEqual([basename(path), readFileSync(path)], ["écran 1.png", bytes]);
  assert.deepEqual([statSync(path).mode & 0o777, statSync(dirname(path)).mode & 0o777], [0o600, 0o700]);

  for (const name of ["../out", "a/b", "..", "", "a\0", "x".repeat(256)]) assert.equal((await put(name)).status, 400);
  assert.match((await put("big", Buffer.alloc(limits.attachmentBytes + 1))).body, /big is larger than 20 MB/);
  const other = scratch();
  await Promise.all([remove(path), remove(other)]);
  assert.deepEqual([uploads(), existsSync(other)], [[], true]);
});

test("a read-only board reaches only the read-only socket, and takes no upload", async (t) => {
  const watcher = await bridgeOf(t, ["--read-only"]);
  assert.equal(JSON.parse((await watcher.ask("POST /session")).body).readOnly, true);
  assert.equal((await rpc(await watcher.dial(), "queue.pause")).error.data.code, "read-only");
  assert.equal((await watcher.ask("POST /files?name=a")).status, 403);
  assert.equal(await board.dial({ token: watcher.token }), 401);
});

test("on a terminal, Enter prints a new address and voids the one that was not used", async (t) => {
  const cli = inBackground(t, xone, ["web", "--no-open"], { terminal: true });
  cli.child.stdin.write("\n");
  await cli.prints(/#code=.*#code=.*\n/s);
  const logIn = ({ origin, hash }) =>
    fetch(`${origin}/login`, { method: "POST", headers: { origin, authorization: `Bearer ${hash.slice(6)}` } });
  const [first, second] = cli.stdout.match(/^http.*/gm).map((line) => new URL(line));
  assert.deepEqual([(await logIn(first)).status, (await logIn(second)).status], [401, 200]);
  cli.child.kill("SIGINT");
  assert.equal(await cli.exited, 0);
});

test("the browser is given the address, and without one the board says so and goes on", async (t) => {
  const [bin, opener] = [scratch(), process.platform === "darwin" ? "open" : "xdg-open"];
  const alone = { env: { ...xone.env, PATH: bin } };
  await inBackground(t, alone, ["web"]).prints(/#code=.*No browser opened/s);

  writeFileSync(join(bin, opener), `#!/bin/sh\necho "$1" > ${bin}/opened`, { mode: 0o755 });
  const cli = inBackground(t, alone, ["web"]);
  await until(
    () => cli.stdout && existsSync(join(bin, "opened")) && readFileSync(join(bin, "opened"), "utf8") === cli.stdout,
  );
});

test("a port that is in use is named, and Ctrl-C ends the board, removes its uploads and leaves the daemon", async () => {
  const { code, stderr } = await xone.cli(["web", "--no-open", "--port", board.url.port]);
  assert.deepEqual([code, /^Error: Port \d+ is in use\.\nNext: /.test(stderr)], [1, true]);

  await Promise.all([board.ask("POST /files?name=left", { body: "x" }), board.dial()]);
  assert.equal(uploads().length, 1);
  board.cli.child.kill("SIGINT");
  assert.deepEqual([await board.cli.exited, uploads()], [0, []]);
  assert.ok(await xone.call("daemon.status"));
});
