// Stands in for room/webclient/test/go-server.js in a page. The test runner starts the Go server, and
// passes lines both ways on a socket.

export * from "/room/webclient/test/go-server.js?original";

export function startGoServer(t, mode) {
  const socket = new WebSocket(`/${mode}`);
  const next = (type) => new Promise((resolve) => socket.addEventListener(type, resolve, { once: true }));
  const opened = next("open");
  let unsent = [];
  async function call(action) {
    await opened;
    socket.send(JSON.stringify({ action, lines: unsent }));
    unsent = [];
    return (await next("message")).data;
  }
  const stop = () => call("stop");
  t.after(stop);
  return { stop, write: (line) => unsent.push(line), read: () => call("read") };
}
