// The socket to the scopekit server. Invariant: every call settles, and a lost connection is tried again.

const RETRY_MILLISECONDS = 1000;

const listeners = new Map();
const waiting = new Map();
let socket = null;
let outbox = [];
let lastId = 0;

export function on(name, listener) {
  listeners.set(name, [...(listeners.get(name) ?? []), listener]);
}

function emit(name, data) {
  for (const listener of listeners.get(name) ?? []) listener(data);
}

function failure(code, message) {
  return Object.assign(new Error(message), { code });
}

const offline = () => failure("offline", "scopekit is not running. Start it again with `scopekit live`.");

export function call(name, data = {}) {
  return new Promise((resolve, reject) => {
    if (socket && socket.readyState > WebSocket.OPEN) return reject(offline());
    const id = ++lastId;
    const message = JSON.stringify({ id, name, data }, (_, value) => value?.toWellFormed?.() ?? value);
    waiting.set(id, { resolve, reject });
    if (socket?.readyState === WebSocket.OPEN) socket.send(message);
    else outbox.push(message);
  });
}

function receive({ data: text }) {
  const { id, name, data, error } = JSON.parse(text);
  if (name) return emit(name, data);
  const caller = waiting.get(id);
  waiting.delete(id);
  if (error) caller?.reject(failure(error.code, error.message));
  else caller?.resolve(data);
}

export function connect(token) {
  const url = new URL("../socket", import.meta.url);
  url.protocol = url.protocol.replace("http", "ws");
  // The token travels as a subprotocol, which keeps it out of URLs and logs.
  socket = new WebSocket(url, ["scopekit", token]);
  socket.onmessage = receive;
  socket.onopen = () => {
    for (const message of outbox.splice(0)) socket.send(message);
    emit("connected");
  };
  socket.onclose = () => {
    outbox = [];
    for (const caller of waiting.values()) caller.reject(offline());
    waiting.clear();
    emit("disconnected");
    setTimeout(reconnect, RETRY_MILLISECONDS, token);
  };
}

// A server that was started again has a new token, which only a fresh copy of the page carries.
async function reconnect(token) {
  const alive = await fetch(new URL("../alive", import.meta.url)).catch(() => null);
  if (!alive?.ok) return setTimeout(reconnect, RETRY_MILLISECONDS, token);
  if (new URL(import.meta.url).origin !== location.origin) return connect(token);
  const page = await fetch(location.href, { headers: { Accept: "text/html", "X-Scopekit-Page": "1" } })
    .then((response) => response.text())
    .catch(() => "");
  connect(/data-scopekit-token="([\w-]+)"/.exec(page)?.[1] ?? token);
}
