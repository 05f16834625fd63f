// node server.js PORT: ZP2 on Colyseus, the peer that the benchmark measures against.
import { defineRoom, defineServer, LobbyRoom } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { WorldRoom } from "./world-room.js";
import { ZP2Room } from "./zp2-room.js";

const port = Number(process.argv[2]);
await defineServer({
  greet: false,
  transport: new WebSocketTransport(),
  rooms: {
    lobby: defineRoom(LobbyRoom),
    zp2: defineRoom(ZP2Room).enableRealtimeListing(),
    world: defineRoom(WorldRoom),
  },
}).listen(port, "127.0.0.1"); // without a host it binds every interface
console.log(`Open http://127.0.0.1:${port}/`);
