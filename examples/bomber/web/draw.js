// All the art. Each thing is drawn around the origin, in a cell that is 100 units wide.

/** @import { Entity, GridMap } from "/gridtick/index.js" */

export const COLOURS = ["#5ec8ff", "#ff7aa8", "#ffd75e", "#c3a1ff"];
const INK = "#1d2036";
const WALL = 1;
const CRATE = 4;

/** A colour and an SVG path for each power-up's cell: bombs, range, speed and kick. @type {Record<number, string[]>} */
const POWER_UPS = {
  5: ["#3d7bff", "M-3-13a18 18 0 1 0 1 0z M4-12l10-13 6 5-10 13z"],
  6: ["#f0532d", "M2-27C6-12 19-6 19 7a19 18 0 0 1-38 0q0-9 7-16 1 8 6 9-2-16 8-27z"],
  7: ["#12a594", "M8-26-17 5h14l-5 21 25-32H3z"],
  8: ["#a24bdb", "M-18-22H2v20l17 7q6 3 5 15h-42z"],
};

/** A point that lags behind each player, who looks away from it. @type {WeakMap<Entity, {x: number, y: number}>} */
const trails = new WeakMap();

const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));

/** @type {(world: GridMap, entities: Entity[], tick: number, now: number) => void} */
export function draw(world, entities, tick, now) {
  const fit = Math.min(canvas.clientWidth / world.width, canvas.clientHeight / world.height);
  const cell = Math.max(1, Math.floor(fit * Math.min(devicePixelRatio, 2)));
  if (canvas.width !== world.width * cell || canvas.height !== world.height * cell) {
    canvas.width = world.width * cell;
    canvas.height = world.height * cell;
  }
  const all = (/** @type {string} */ kind) => entities.filter((entity) => entity.kind === kind);
  /** @type {(at: {x: number, y: number}) => void} */
  const goTo = ({ x, y }) => pen.setTransform(cell / 100, 0, 0, cell / 100, x * cell, y * cell);

  for (let y = 0; y < world.height; y++) {
    for (let x = 0; x < world.width; x++) {
      goTo({ x: x + 0.5, y: y + 0.5 });
      drawCell(world, x, y, now);
    }
  }
  for (const { state } of all("bomb")) {
    goTo(state);
    drawBomb(state.due - tick, now);
  }
  const flames = all("flame").map(({ state }) => state);
  for (const [layer, colour] of ["#f0532d", "#ffb238", "#fff6d6"].entries()) {
    for (const flame of flames) {
      goTo(flame);
      drawFlame(flame, flames, colour, 92 - layer * 28);
    }
  }
  for (const player of all("player").sort((a, b) => a.state.y - b.state.y)) {
    goTo(player.state);
    drawPlayer(player, now);
  }
}

/** @type {(world: GridMap, x: number, y: number, now: number) => void} */
function drawCell(world, x, y, now) {
  const cell = world.at(x, y);
  box((x + y) % 2 ? "#3f8f63" : "#46996b", -50, -50, 100, 100, 0);
  if (world.blocked(x, y - 1)) box("#0003", -50, -50, 100, 16, 0);
  if (cell === WALL) {
    box("#2e3352", -50, -50, 100, 100, 0);
    box("#596189", -47, -48, 94, 78, 10);
    box("#6e77a3", -37, -40, 74, 10, 5);
  } else if (cell === CRATE) {
    box("#7d4a26", -46, -46, 92, 94, 8);
    box("#d9984f", -46, -46, 92, 78, 8);
    box("#a9682f", -35, -36, 70, 58, 3);
    shape("#d9984f", "M-35 22v-12l56-46h14v12l-56 46z");
  } else if (POWER_UPS[cell]) {
    const [colour, icon] = POWER_UPS[cell];
    pen.translate(0, Math.sin(now / 200 + x) * 4);
    box("white", -38, -38, 76, 76, 20);
    box(colour, -33, -33, 66, 66, 16);
    shape("white", icon);
  }
}

/** @type {(fuse: number, now: number) => void} */
function drawBomb(fuse, now) {
  const late = fuse < 40;
  const beat = Math.sin(now / (late ? 30 : 110));
  box("#0004", -32, 26, 64, 18, 9);
  box("#e8dcc0", 10, -44, 8, 20, 4);
  disc(late && beat > 0 ? "#d6342c" : INK, 0, 5, 34 + beat * 3);
  disc("#ffffff77", -13, -8, 8);
  disc("#ffd75e", 14, -44, 7 + Math.random() * 5);
}

/** Joins a flame to those to its right and below. @type {(flame: any, flames: any[], colour: string, width: number) => void} */
function drawFlame({ x, y, left }, flames, colour, width) {
  const size = width * Math.min(1, 0.25 + left / 16) * (0.92 + Math.random() * 0.08);
  for (const other of flames) {
    const dx = other.x - x;
    const dy = other.y - y;
    if (dx < 0 || dy < 0 || dx + dy > 1) continue;
    box(colour, -size / 2, -size / 2, size + dx * 100, size + dy * 100, size / 2);
  }
}

/** @type {(player: Entity, now: number) => void} */
function drawPlayer(player, now) {
  const { x, y, seat, alive, shield } = player.state;
  if (!alive) {
    pen.translate(0, Math.sin(now / 300) * 6);
    shape(`${COLOURS[seat]}99`, "M-26 30V-8a26 26 0 0 1 52 0v38l-13-9-13 9-13-9z");
    shape(INK, "M-15-10h10v5h-10z M5-10h10v5H5z");
    return;
  }
  const stride = Math.sin((x + y) * 2 * Math.PI) * 7;
  if (shield > 0) disc("#ffffff66", 0, -4, 56);
  box("#0004", -32, 28, 64, 18, 9);
  box(INK, -26, 22 + stride, 22, 18, 8);
  box(INK, 4, 22 - stride, 22, 18, 8);
  pen.translate(0, -Math.abs(stride) / 2);
  box(INK, -39, -45, 78, 76, 30);
  box(COLOURS[seat], -35, -41, 70, 68, 26);
  if (player.mine) shape("white", "M-15-72h30L0-52z");
  const trail = trails.get(player) ?? { x, y };
  trails.set(player, { x: trail.x + (x - trail.x) / 5, y: trail.y + (y - trail.y) / 5 });
  pen.translate(Math.tanh((x - trail.x) * 5) * 10, Math.tanh((y - trail.y) * 5) * 10);
  box(INK, -24, -22, 48, 28, 14);
  const eye = (now + seat * 900) % 3500 < 120 ? 3 : 14; // a blink
  box("white", -14, -8 - eye / 2, 9, eye, 4);
  box("white", 5, -8 - eye / 2, 9, eye, 4);
}

/** @type {(colour: string, x: number, y: number, width: number, height: number, radius: number) => void} */
function box(colour, x, y, width, height, radius) {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.roundRect(x, y, width, height, radius);
  pen.fill();
}

/** @type {(colour: string, x: number, y: number, radius: number) => void} */
function disc(colour, x, y, radius) {
  box(colour, x - radius, y - radius, radius * 2, radius * 2, radius);
}

/** @type {(colour: string, path: string) => void} */
function shape(colour, path) {
  pen.fillStyle = colour;
  pen.fill(new Path2D(path));
}
