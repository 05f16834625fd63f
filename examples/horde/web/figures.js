import { seatColour } from "./dom.js";
import { inSight } from "./fog.js";
import { teammate } from "./hud.js";

/** @import { Entity, Game } from "/gridtick/index.js" */
/** @typedef {CanvasRenderingContext2D} Pen */

/** Zombies face the way they walk, which the page can see for itself. @type {WeakMap<Entity, {x: number, y: number, angle: number}>} */
const headings = new WeakMap();

/** @type {(pen: Pen, colour: string, x: number, y: number, radiusX: number, radiusY?: number) => void} */
export function oval(pen, colour, x, y, radiusX, radiusY = radiusX) {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.ellipse(x, y, radiusX, radiusY, 0, 0, 2 * Math.PI);
  pen.fill();
}

/** Each draws around the origin. They are listed from the floor up. @type {Record<string, (pen: Pen, entity: Entity) => void>} */
const painters = {
  medkit(pen) {
    pen.fillStyle = "#f2f4f8";
    pen.beginPath();
    pen.roundRect(-0.28, -0.28, 0.56, 0.56, 0.1);
    pen.fill();
    pen.fillStyle = "#22a55b";
    pen.fillRect(-0.18, -0.06, 0.36, 0.12);
    pen.fillRect(-0.06, -0.18, 0.12, 0.36);
  },
  zombie(pen, entity) {
    const { runner, health } = entity.state;
    const [clothes, skin] = runner ? ["#a8432f", "#f08c62"] : [health > 1 ? "#4f7a34" : "#77602f", "#a4d66b"];
    pen.rotate(heading(entity));
    if (runner) pen.scale(0.85, 0.85);
    pen.fillStyle = skin;
    pen.fillRect(0, -0.32, 0.46, 0.12);
    pen.fillRect(0, 0.2, 0.46, 0.12);
    oval(pen, clothes, 0, 0, 0.26, 0.38);
    oval(pen, skin, 0.05, 0, 0.19);
  },
  player(pen, { state }) {
    const colour = seatColour(state.seat);
    if (state.down) pen.globalAlpha = 0.4;
    if (state.dash > 0) {
      for (const back of [0.3, 0.6, 0.9])
        oval(pen, `${colour}30`, -state.dashX * back, -state.dashY * back, 0.36);
    }
    pen.rotate(state.facing);
    pen.fillStyle = "#e6eaf2";
    if (!state.down) pen.fillRect(0.1, -0.06, 0.52, 0.12);
    oval(pen, colour, 0, 0, 0.29, 0.38);
    oval(pen, "#1b2130", 0.03, 0, 0.18);
  },
};

/** @param {Entity} entity */
function heading(entity) {
  const { x, y } = entity.state;
  const last = headings.get(entity) ?? { x, y, angle: 0 };
  if (Math.hypot(x - last.x, y - last.y) > 0.05) {
    const turn = Math.atan2(y - last.y, x - last.x) - last.angle;
    Object.assign(last, { x, y, angle: last.angle + 0.4 * Math.atan2(Math.sin(turn), Math.cos(turn)) });
  }
  headings.set(entity, last);
  return last.angle;
}

/** @type {(pen: Pen, entities: Entity[]) => void} */
export function drawFigures(pen, entities) {
  for (const [kind, paint] of Object.entries(painters)) {
    for (const entity of entities) {
      if (entity.kind !== kind) continue;
      pen.save();
      pen.translate(entity.state.x, entity.state.y);
      oval(pen, "rgb(0 0 0 / 25%)", 0.04, 0.07, 0.38);
      paint(pen, entity);
      pen.restore();
    }
  }
}

const LABEL_LETTERS = 10;
const DOOR_KEY = matchMedia("(pointer: coarse)").matches ? "Door" : "E";

/** Names the players in sight, and the key for a door in reach. @type {(pen: Pen, game: Game, entities: Entity[]) => void} */
export function drawLabels(pen, game, entities) {
  const { world, me, constants } = game;
  if (!world) return;
  for (const { kind, state } of entities) {
    if (kind !== "player" || (me && !inSight(world, me.state, state, constants.sight))) continue;
    const name = shorten(teammate(game, state.seat)?.name ?? "");
    label(pen, name, seatColour(state.seat), state.x, state.y - 0.65);
  }
  if (!me || me.state.down) return;
  const { x, y } = me.state;
  const { doorReach, doorShut, doorOpen } = constants;
  for (let row = Math.floor(y - doorReach); row <= y + doorReach; row++) {
    for (let column = Math.floor(x - doorReach); column <= x + doorReach; column++) {
      const cell = world.at(column, row);
      if ((cell !== doorShut && cell !== doorOpen) || Math.hypot(column + 0.5 - x, row + 0.5 - y) > doorReach)
        continue;
      label(pen, `${DOOR_KEY}: ${cell === doorShut ? "open" : "shut"}`, "#ffd9a0", x, y + 0.95);
      return;
    }
  }
}

/** A whole name would hide the zombies beside its owner. @param {string} name */
function shorten(name) {
  const letters = [...name];
  return letters.length > LABEL_LETTERS ? `${letters.slice(0, LABEL_LETTERS - 1).join("")}…` : name;
}

/** @type {(pen: Pen, text: string, colour: string, x: number, y: number) => void} */
function label(pen, text, colour, x, y) {
  const place = pen.getTransform().transformPoint({ x, y });
  pen.save();
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, place.x, place.y);
  Object.assign(pen, { font: "600 13px system-ui, sans-serif", textAlign: "center", lineJoin: "round" });
  Object.assign(pen, { lineWidth: 3, strokeStyle: "#090b10", fillStyle: colour });
  pen.strokeText(text, 0, 0, 100);
  pen.fillText(text, 0, 0, 100);
  pen.restore();
}
