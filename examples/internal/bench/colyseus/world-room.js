// Workload B: one large room. StateView only filters, so who sees whom is worked out
// here, in buckets as wide as the view.
import { StateView } from "@colyseus/schema";
import { fits, makeMap, WorldState } from "./rules.js";
import { ZP2Room } from "./zp2-room.js";

const size = 256;
const radius = 16;
const side = size / radius;
const near = (a, b) => (a.x - b.x) ** 2 + (a.y - b.y) ** 2 <= radius * radius;

export class WorldRoom extends ZP2Room {
  maxClients = 300;
  state = new WorldState({ started: true });
  map = makeMap(size);
  viewers = new Map();
  buckets = Array.from({ length: side * side }, () => []);

  onJoin(client, options) {
    super.onJoin(client, options);
    const player = this.state.players.get(client.sessionId);
    do {
      player.x = Math.random() * size;
      player.y = Math.random() * size;
    } while (!fits(this.map, player.x, player.y));
    client.view = new StateView();
    client.view.add(player);
    this.viewers.set(client.sessionId, { player, view: client.view, x: 0, y: 0, seen: new Set() });
  }

  onLeave(client) {
    const gone = this.viewers.get(client.sessionId);
    this.viewers.delete(client.sessionId);
    for (const viewer of this.viewers.values()) viewer.seen.delete(gone);
    super.onLeave(client);
  }

  tick(context) {
    super.tick(context);
    for (const bucket of this.buckets) bucket.length = 0;
    for (const viewer of this.viewers.values()) {
      viewer.x = viewer.player.x;
      viewer.y = viewer.player.y;
      this.buckets[((viewer.y / radius) | 0) * side + ((viewer.x / radius) | 0)].push(viewer);
    }
    for (const viewer of this.viewers.values()) this.updateView(viewer);
  }

  updateView(viewer) {
    for (const other of viewer.seen) {
      if (near(viewer, other)) continue;
      viewer.seen.delete(other);
      viewer.view.remove(other.player);
    }
    const column = (viewer.x / radius) | 0;
    const row = (viewer.y / radius) | 0;
    for (let y = Math.max(row - 1, 0); y <= Math.min(row + 1, side - 1); y++) {
      for (let x = Math.max(column - 1, 0); x <= Math.min(column + 1, side - 1); x++) {
        for (const other of this.buckets[y * side + x]) {
          if (other === viewer || !near(viewer, other) || viewer.seen.has(other)) continue;
          viewer.seen.add(other);
          viewer.view.add(other.player);
        }
      }
    }
  }
}
