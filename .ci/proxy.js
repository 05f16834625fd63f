import { once } from "node:events";
import { connect, createServer } from "node:net";
import { cleanUp } from "./cleanup.js";

/**
 * Forwards a free loopback port to `port` until the test ends. Open a page at the proxy's url, then:
 *
 *   cut()      drops every open connection; new ones succeed
 *   offline()  drops them and refuses new ones
 *   freeze()   keeps connections open but passes nothing, like a dead link
 *   online()   ends offline and freeze
 *
 * `latency` is in milliseconds, added in each direction. `closeDelay` holds back the end of a connection by that
 * many more, which keeps a page's WebSocket in the state CLOSING after the server's close frame.
 */
export async function startProxy(t, port, { latency = 0, closeDelay = 0 } = {}) {
  const sockets = new Set();
  let state = "online";

  function forward(from, to) {
    const after = (delay, action) => (delay > 0 ? setTimeout(action, delay) : action());
    sockets.add(from);
    from.on("data", (data) => after(latency, () => to.write(data)));
    from.on("error", () => after(closeDelay, () => to.destroy()));
    from.on("close", () => {
      sockets.delete(from);
      after(latency + closeDelay, () => to.end());
    });
    if (state === "frozen") from.pause();
  }

  const server = createServer({ noDelay: true }, (client) => {
    if (state === "offline") return client.destroy();
    const upstream = connect({ host: "127.0.0.1", port, noDelay: true });
    forward(client, upstream);
    forward(upstream, client);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  function enter(next, action) {
    state = next;
    for (const socket of sockets) socket[action]();
  }
  const proxy = {
    port: server.address().port,
    url: `http://127.0.0.1:${server.address().port}`,
    cut: () => enter("online", "destroy"),
    offline: () => enter("offline", "destroy"),
    freeze: () => enter("frozen", "pause"),
    online: () => enter("online", "resume"),
  };
  cleanUp(t, async () => {
    proxy.offline();
    server.close();
  });
  return proxy;
}
