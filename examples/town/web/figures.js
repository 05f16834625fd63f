// People and coins are drawn in the pixels of the tiles, 16 to a cell.

const SKINS = ["#f6d0a8", "#e0a878", "#b47848", "#7c4e30"];
const HAIRS = ["#4a2e1c", "#e8b84c", "#23202c", "#b8502c", "#d8d8e0"];

/**
 * Returns a function that fills a box of pixels, counted from a point.
 * @param {CanvasRenderingContext2D} pen
 * @param {{x: number, y: number}} at in cells
 * @returns {(colour: string, left: number, top: number, width: number, height: number) => void}
 */
function boxesAt(pen, at) {
  return (colour, left, top, width, height) => {
    pen.fillStyle = colour;
    pen.fillRect(at.x + left / 16, at.y + top / 16, width / 16, height / 16);
  };
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {{x: number, y: number, faceX: number, faceY: number, moving: boolean, look?: number}} person
 */
export function drawPerson(pen, person) {
  const { x, y, faceX, faceY, moving, look = 4 } = person;
  const box = boxesAt(pen, person);
  const skin = SKINS[look % SKINS.length];
  const hair = HAIRS[look % HAIRS.length];
  // The legs go by the distance walked, so the feet never slide.
  const swing = moving ? Math.round(1.4 * Math.sin((x + y) * Math.PI)) : 0;
  const bob = -Math.abs(swing);

  box("#1e323c40", -5, 5, 10, 3);
  box("#3b3552", -3 + swing * faceX, 2, 3, 4 + swing * faceY);
  box("#3b3552", -swing * faceX, 2, 3, 4 - swing * faceY);
  box(`hsl(${look * 47} 62% 54%)`, -4, bob - 3, 8, 6);
  if (faceX === 0) {
    box(skin, -6, bob - 2 - swing, 2, 4);
    box(skin, 4, bob - 2 + swing, 2, 4);
  } else {
    box(skin, 2 * swing - 1, bob - 1, 2, 3);
  }
  box(hair, -4, bob - 12, 8, 9);
  box(hair, -5, bob - 11, 10, 7);
  if (faceY < 0) return;
  box(skin, -4 + Math.max(0, 3 * faceX), bob - 8, 8 - 3 * Math.abs(faceX), 5);
  if (faceX <= 0) box("#23202c", -3, bob - 7, 1, 2);
  if (faceX >= 0) box("#23202c", 2, bob - 7, 1, 2);
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {{x: number, y: number}} coin
 * @param {number} now
 */
export function drawCoin(pen, coin, now) {
  const box = boxesAt(pen, coin);
  const half = 2 + Math.round(2 * Math.abs(Math.cos(now / 400 + coin.x)));
  box("#1e323c40", -3, 5, 6, 2);
  box("#c98a1c", -half, -4, 2 * half, 6);
  box("#c98a1c", 1 - half, -5, 2 * half - 2, 8);
  box("#ffd75e", 1 - half, -4, 2 * half - 2, 6);
  box("#fff6c8", -1, -3, 1, 3);
}
