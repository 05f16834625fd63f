// The types of the room come from game.d.ts. After a change to the Go structs, write it again:
//
//   gridtick types http://localhost:8080/ > web/game.d.ts

import { connect, type Entity, move } from "gridtick";
import { showStatus } from "gridtick/ui/status.js";
import { touchControls } from "gridtick/ui/touch.js";
import Phaser from "phaser";

const CELL = 40; // pixels
const score = document.querySelector("output") as HTMLOutputElement;

const client = await showStatus(connect("/ws"));
const room = await client.quickMatch();

// The same rule as step in game.go, run at once so that the keys feel instant.
room.predict({
  input: touchControls().direction,
  step(c, player, { dx, dy }) {
    [player.x, player.y] = move(c.world, c.constants, player.x, player.y, dx, dy, c.dt);
  },
});

class Play extends Phaser.Scene {
  shapes = new Map<Entity, Phaser.GameObjects.Shape>();

  create() {
    const walls = this.add.graphics();
    room.on("start", () => this.drawWalls(walls));
    room.on("map", () => this.drawWalls(walls));
    room.on("exit", (entity) => {
      this.shapes.get(entity)?.destroy();
      this.shapes.delete(entity);
    });
  }

  update() {
    for (const entity of room.entities()) {
      const shape = this.shapes.get(entity) ?? this.addShape(entity);
      shape.setPosition(entity.state.x * CELL, entity.state.y * CELL);
      this.shapes.set(entity, shape);
    }
    score.value = String(room.me?.state.score ?? 0);
  }

  addShape(entity: Entity) {
    if (entity.kind === "coin") return this.add.circle(0, 0, 0.2 * CELL, 0xffd700);
    const side = (room.constants?.size ?? 1) * CELL;
    return this.add.rectangle(0, 0, side, side, entity.mine ? 0x1e90ff : 0xff6347);
  }

  drawWalls(walls: Phaser.GameObjects.Graphics) {
    const { world } = room;
    if (!world) return;
    this.scale.setGameSize(world.width * CELL, world.height * CELL);
    walls.clear().fillStyle(0x4a5572);
    for (let y = 0; y < world.height; y++) {
      for (let x = 0; x < world.width; x++) {
        if (world.blocked(x, y)) walls.fillRect(x * CELL, y * CELL, CELL, CELL);
      }
    }
  }
}

new Phaser.Game({
  parent: "game",
  backgroundColor: "#1e2330",
  scale: { mode: Phaser.Scale.FIT },
  scene: Play,
});
