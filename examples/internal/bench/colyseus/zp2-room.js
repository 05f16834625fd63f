// Workload A: a room of four.
import { Room } from "@colyseus/core";
import { Input, makeMap, Player, State, step } from "./rules.js";

const arena = makeMap(32);
const spawns = [
  [2.5, 2.5],
  [29.5, 2.5],
  [2.5, 29.5],
  [29.5, 29.5],
];

export class ZP2Room extends Room {
  maxClients = 4;
  patchRate = 1000 / 30;
  state = new State();
  map = arena;
  inputs = this.defineInput(Input, {
    sanitize: { dx: [-1, 1], dy: [-1, 1], aimX: [0, 256], aimY: [0, 256] },
  });

  messages = {
    ready: (client) => {
      const player = this.state.players.get(client.sessionId);
      player.ready = !player.ready;
    },
    start_game: (client) => {
      const players = [...this.state.players.values()];
      if (this.state.started || client.sessionId !== this.state.hostId || !players.every((p) => p.ready)) {
        client.send("error", { message: "cannot start" });
        return;
      }
      for (const [i, player] of players.entries()) [player.x, player.y] = spawns[i];
      this.state.started = true;
      this.lock();
      this.broadcast("game_started", { mapData: this.map });
    },
  };

  onCreate() {
    this.setFixedTimestep((context) => this.tick(context), 30);
  }

  tick({ dt }) {
    if (!this.state.started) return;
    for (const [id, player] of this.state.players) {
      for (const input of this.inputs.get(id)) step(player, input, this.map, dt);
    }
  }

  onJoin(client, options) {
    const name = String(options.playerName ?? "");
    const player = new Player({ name, ready: false, health: 100, x: 0, y: 0, angle: 0 });
    this.state.players.set(client.sessionId, player);
    this.state.hostId ||= client.sessionId;
  }

  onLeave(client) {
    this.state.players.delete(client.sessionId);
    if (this.state.hostId === client.sessionId) {
      this.state.hostId = this.state.players.keys().next().value ?? "";
    }
  }
}
