// The schema, map and step, for the server and the bots. Numbers are quantised to
// gridtick's precision, unless FLOAT32=1 asks for Colyseus' plain floats.
import { schema, t } from "@colyseus/schema";

const speed = 5;
const halfSize = 0.4;
const floats = process.env.FLOAT32 === "1";
const coordinate = () => (floats ? t.float32() : t.quantized({ min: 0, max: 256 }));
const axis = () => (floats ? t.float32() : t.quantized({ min: -1, max: 1, bits: 8 }));

export const Input = schema({ dx: axis(), dy: axis(), aimX: coordinate(), aimY: coordinate() }, "Input");
export const Player = schema(
  {
    name: t.string(),
    ready: t.boolean(),
    health: t.uint8(),
    x: coordinate(),
    y: coordinate(),
    angle: floats ? t.float32() : t.angle(),
  },
  "Player",
);
const roomFields = () => ({ hostId: t.string(), started: t.boolean() });
export const State = schema({ ...roomFields(), players: t.map(Player) }, "State");
export const WorldState = schema({ ...roomFields(), players: t.map(Player).view() }, "WorldState");

export function makeMap(size) {
  const cells = new Uint8Array(size * size);
  for (let y = 0; y < size; y++) {
    for (let x = 0; x < size; x++) {
      const border = x === 0 || y === 0 || x === size - 1 || y === size - 1;
      cells[y * size + x] = border || (y % 8 === 4 && x % 8 >= 3 && x % 8 <= 5) ? 1 : 0;
    }
  }
  return { size, cells };
}

function isWall({ size, cells }, x, y) {
  return x < 0 || y < 0 || x >= size || y >= size || cells[(y | 0) * size + (x | 0)] === 1;
}

export function fits(map, x, y) {
  return !(
    isWall(map, x - halfSize, y - halfSize) ||
    isWall(map, x + halfSize, y - halfSize) ||
    isWall(map, x - halfSize, y + halfSize) ||
    isWall(map, x + halfSize, y + halfSize)
  );
}

export function step(player, input, map, dt) {
  if (player.health <= 0) return;
  const x = player.x + input.dx * speed * dt;
  const y = player.y + input.dy * speed * dt;
  if (fits(map, x, player.y)) player.x = x;
  if (fits(map, player.x, y)) player.y = y;
  player.angle = Math.atan2(input.aimX - player.x, input.aimY - player.y);
}
