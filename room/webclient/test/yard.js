// The twin of testdata/yard/yard.go.

import { slide, walk } from "../src/index.js";

export const CRATE = 4;

const centre = (position) => Math.floor(position) + 0.5;

export const steps = {
  bomb(c, bomb) {
    bomb.fuse--;
    if (bomb.fuse === 0) c.remove(c.self);
  },
  bolt(c, bolt) {
    bolt.x += bolt.dx;
    if (!c.world.blocked(bolt.x, bolt.y)) return;
    if (c.world.at(bolt.x, bolt.y) === CRATE) c.world.set(bolt.x, bolt.y, 0);
    c.emit("struck", bolt);
    c.remove(c.self);
  },
};

export function step(c, p, input) {
  const speed = input.hurry ? 7 : 4;
  if (input.glide) {
    [p.x, p.y] = slide(c.world, c, { size: 1, speed, assist: 0.5 }, p.x, p.y, input.dx, input.dy, c.dt);
  } else if (walk(c.world, c, { speed }, p, input.dx, input.dy, c.dt) && push(c, p)) {
    p.pushes++;
    walk(c.world, c, { speed }, p, p.faceX, p.faceY, c.dt);
  }
  act(c, p, input);
}

function push(c, p) {
  const [aheadX, aheadY] = [centre(p.x) + p.faceX, centre(p.y) + p.faceY];
  for (const distance of [1, -2]) {
    const [x, y] = [aheadX + distance * p.faceX, aheadY + distance * p.faceY];
    if (c.world.blocked(x, y) || c.occupied(x, y)) continue;
    if (c.world.at(aheadX, aheadY) === CRATE) {
      c.world.set(aheadX, aheadY, 0);
      c.world.set(x, y, CRATE);
      return true;
    }
    const [barrel] = c.near("barrel", aheadX, aheadY, 0.1);
    if (!barrel) continue;
    c.change(barrel.id, { x, y, solid: true });
    return true;
  }
  return false;
}

function act(c, p, input) {
  const [x, y] = [centre(p.x), centre(p.y)];
  if (input.bomb && !c.occupied(x, y)) {
    p.bombs++;
    c.spawn("bomb", { x, y, solid: true, fuse: 45 });
    c.emit("placed", { x, y });
  }
  if (input.shoot) c.spawn("bolt", { x: p.x, y: p.y, dx: 0.25 });
  if (input.build) c.world.set(x + p.faceX, y + p.faceY, 1);
  if (!input.kick && !input.take) return;
  for (const { id, state } of c.near("bolt", x, y, 1)) {
    if (input.kick) c.change(id, { ...state, dx: 0.25 });
    if (input.take) c.remove(id);
  }
}
