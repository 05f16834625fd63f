// The twin of the step in room/match/step_example_test.go. docs/prediction.md quotes this.

import { walk } from "/gridtick/index.js";

const FLOOR = 0;
const CRATE = 4;

/** @type {import("/gridtick/index.js").Step<any, any>} */
export function step(c, keeper, input) {
  const bumped = walk(c.world, c, { speed: 4 }, keeper, input.dx, input.dy, c.dt);
  const at = { x: Math.floor(keeper.x) + keeper.faceX, y: Math.floor(keeper.y) + keeper.faceY };
  const [x, y] = [at.x + keeper.faceX, at.y + keeper.faceY];
  if (bumped && c.world.at(at.x, at.y) === CRATE && !c.world.blocked(x, y)) {
    c.world.set(at.x, at.y, FLOOR);
    c.world.set(x, y, CRATE);
    c.emit("pushed", {});
    walk(c.world, c, { speed: 4 }, keeper, keeper.faceX, keeper.faceY, c.dt); // follow the crate
  }
  if (input.throw) {
    c.spawn("stone", { x: keeper.x, y: keeper.y, dx: keeper.faceX / 4, dy: keeper.faceY / 4 });
  }
}
