// Draws a map's art, as Go's mapfile.Options.Art writes it, on a 2D canvas.

/** @import { GridMap } from "../index.js" */

const FLIP_X = 0x80000000;
const FLIP_Y = 0x40000000;
const FLIP_DIAGONAL = 0x20000000;
const ID_MASK = 0x0fffffff;
const FLOOR_COLOUR = "#b9c4ad";
const WALL_COLOUR = "#4b5563";
/** An SVG is turned into pixels once, at up to this many times its size, since drawing it is slow. */
const SVG_DETAIL = 4;
const SVG_MOST_PIXELS = 4096;

/**
 * A public marker. Its numbers are in cells.
 * @typedef {object} Marker
 * @property {string} [name]
 * @property {string} [type]
 * @property {number} x
 * @property {number} y
 * @property {number} [width]
 * @property {number} [height]
 * @property {Record<string, string>} [properties]
 */

/** @typedef {{source: CanvasImageSource, width: number, height: number, detail: number}} Picture */
/** @typedef {{left: number, top: number, right: number, bottom: number}} Box */

/**
 * A part of a picture.
 * @typedef {object} Tile
 * @property {Picture | null | undefined} picture
 * @property {number} x
 * @property {number} y
 * @property {number} width
 * @property {number} height
 * @property {{x: number, y: number}} offset
 * @property {{gid: number, duration: number}[]} frames
 */

/**
 * Fetches a map's art and its images. An image that fails is a warning, and is drawn as a plain square.
 * @param {string | URL} url of the map's JSON file
 * @returns {Promise<Art>} rejects if that file cannot be had, or the map is isometric
 */
export async function loadArt(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`gridtick: ${url} answered ${response.status}`);
  const map = await response.json();
  if (map.orientation !== "orthogonal")
    throw new Error(`gridtick: cannot draw ${url}: it is ${map.orientation}`);

  const tiles = map.tilesets.flatMap((/** @type {any} */ set) => set.tiles ?? []);
  const names = new Set([...map.tilesets, ...tiles, ...flatten(map.layers)].map((user) => user.image));
  names.delete(undefined);
  const pictures = new Map();
  await Promise.all(
    [...names].map(async (name) => pictures.set(name, await loadPicture(new URL(name, response.url)))),
  );
  return new Art(map, pictures);
}

/**
 * Draws a grid with no art: while that loads, or if it cannot. One unit of the context is one cell.
 * @param {CanvasRenderingContext2D} context
 * @param {GridMap} grid
 */
export function drawPlain(context, grid) {
  const cells = cellsWithin(visibleBox(context), grid);
  context.save();
  context.fillStyle = FLOOR_COLOUR;
  context.fillRect(0, 0, grid.width, grid.height);
  context.fillStyle = WALL_COLOUR;
  context.beginPath();
  for (let y = cells.top; y < cells.bottom; y++) {
    for (let x = cells.left; x < cells.right; x++) {
      if (grid.blocked(x, y)) context.rect(x, y, 1, 1);
    }
  }
  context.fill();
  context.restore();
}

/** A map's art. Scale and move the context so that one unit is one cell, and do not rotate it. */
class Art {
  #map;
  #pictures;
  #layers;
  /** By gid, as they are first drawn. @type {Map<number, Tile>} */
  #tiles = new Map();
  /** How many pixels a tile may reach out of its cell. */
  #reach = 0;

  /**
   * @param {any} map
   * @param {Map<string, Picture | null>} pictures
   */
  constructor(map, pictures) {
    this.#map = map;
    this.#pictures = pictures;
    this.#layers = flatten(map.layers);
    /** The markers that the server made public. @type {Marker[]} */
    this.markers = map.markers ?? [];
    /** The map's background as a CSS colour, or "". Tiled writes the alpha first. @type {string} */
    this.background = (map.backgroundcolor ?? "").replace(/^#(..)(......)$/, "#$2$1");
    for (const set of map.tilesets) {
      const sizes = (set.tiles ?? []).flatMap((/** @type {any} */ tile) => [
        tile.imagewidth ?? 0,
        tile.imageheight ?? 0,
      ]);
      const offset = Math.abs(set.tileoffset.x) + Math.abs(set.tileoffset.y);
      this.#reach = Math.max(this.#reach, offset + Math.max(set.tilewidth, set.tileheight, ...sizes));
    }
  }

  /**
   * Draws the layers that are under the players.
   * @param {CanvasRenderingContext2D} context
   * @param {number} [now] in milliseconds, for animations
   */
  drawBelow(context, now = performance.now()) {
    this.#draw(context, false, now);
  }

  /**
   * Draws the layers that are over the players.
   * @param {CanvasRenderingContext2D} context
   * @param {number} [now] in milliseconds, for animations
   */
  drawAbove(context, now = performance.now()) {
    this.#draw(context, true, now);
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {boolean} above
   * @param {number} now
   */
  #draw(context, above, now) {
    for (const layer of this.#layers) {
      if (layer.above !== above) continue;
      context.save();
      context.imageSmoothingEnabled = false; // or a tile's neighbours in the sheet would bleed in
      context.globalAlpha *= layer.opacity;
      context.scale(1 / this.#map.tilewidth, 1 / this.#map.tileheight);
      context.translate(layer.offsetx, layer.offsety);
      const picture = this.#pictures.get(layer.image);
      if (picture) context.drawImage(picture.source, 0, 0, picture.width, picture.height);
      if (layer.data) this.#drawTiles(context, layer, now);
      if (layer.objects) this.#drawObjects(context, layer.objects, now);
      context.restore();
    }
  }

  /**
   * @param {CanvasRenderingContext2D} context in the layer's pixels
   * @param {any} layer
   * @param {number} now
   */
  #drawTiles(context, layer, now) {
    const { tilewidth, tileheight } = this.#map;
    const view = visibleBox(context);
    const near = {
      left: (view.left - this.#reach) / tilewidth,
      top: (view.top - this.#reach) / tileheight,
      right: (view.right + this.#reach) / tilewidth,
      bottom: (view.bottom + this.#reach) / tileheight,
    };
    const cells = cellsWithin(near, layer);
    // Edges are put on whole pixels of the screen, so that no seam shows between tiles at any zoom.
    const { a, d, e, f } = context.getTransform();
    context.resetTransform();
    for (let y = cells.top; y < cells.bottom; y++) {
      for (let x = cells.left; x < cells.right; x++) {
        const gid = layer.data[y * layer.width + x];
        if (gid === 0) continue;
        const tile = this.#tileAt(gid, now);
        const turned = (gid & FLIP_DIAGONAL) !== 0;
        // A tile stands on the bottom left corner of its cell.
        const left = x * tilewidth + tile.offset.x;
        const bottom = (y + 1) * tileheight + tile.offset.y;
        drawTile(context, tile, gid, {
          left: Math.round(e + a * left),
          top: Math.round(f + d * (bottom - (turned ? tile.width : tile.height))),
          right: Math.round(e + a * (left + (turned ? tile.height : tile.width))),
          bottom: Math.round(f + d * bottom),
        });
      }
    }
  }

  /**
   * @param {CanvasRenderingContext2D} context in the layer's pixels
   * @param {any[]} objects
   * @param {number} now
   */
  #drawObjects(context, objects, now) {
    const view = visibleBox(context);
    for (const { gid, visible, x, y, width, height, rotation, opacity } of objects) {
      const reach = width + height;
      const inView =
        x > view.left - reach && x < view.right + reach && y > view.top - reach && y < view.bottom + reach;
      if (!gid || !visible || !inView) continue;
      context.save();
      context.globalAlpha *= opacity;
      context.translate(x, y);
      context.rotate((rotation * Math.PI) / 180);
      drawTile(context, this.#tileAt(gid, now), gid, { left: 0, top: -height, right: width, bottom: 0 });
      context.restore();
    }
  }

  /**
   * Returns a tile, or the frame that its animation has come to.
   * @param {number} gid
   * @param {number} now
   */
  #tileAt(gid, now) {
    const tile = this.#tile(gid & ID_MASK);
    let time = now % tile.frames.reduce((sum, frame) => sum + frame.duration, 0);
    for (const frame of tile.frames) {
      if (time < frame.duration) return this.#tile(frame.gid);
      time -= frame.duration;
    }
    return tile;
  }

  /** @param {number} gid without flips */
  #tile(gid) {
    const tile = this.#tiles.get(gid) ?? this.#findTile(gid);
    this.#tiles.set(gid, tile);
    return tile;
  }

  /**
   * @param {number} gid without flips
   * @returns {Tile}
   */
  #findTile(gid) {
    const set = this.#map.tilesets.findLast((/** @type {any} */ set) => set.firstgid <= gid);
    const id = gid - set.firstgid;
    const own = set.tiles?.find((/** @type {any} */ tile) => tile.id === id) ?? {};
    const picture = this.#pictures.get(own.image ?? set.image);
    const frames = (own.animation ?? []).map((/** @type {any} */ frame) => ({
      gid: set.firstgid + frame.tileid,
      duration: frame.duration,
    }));
    const common = { picture, frames, offset: set.tileoffset };
    if (own.image) {
      const width = own.width ?? picture?.width ?? set.tilewidth;
      const height = own.height ?? picture?.height ?? set.tileheight;
      return { ...common, x: own.x ?? 0, y: own.y ?? 0, width, height };
    }
    const x = set.margin + (id % set.columns) * (set.tilewidth + set.spacing);
    const y = set.margin + Math.floor(id / set.columns) * (set.tileheight + set.spacing);
    return { ...common, x, y, width: set.tilewidth, height: set.tileheight };
  }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Tile} tile
 * @param {number} gid for its flips
 * @param {Box} box where it goes
 */
function drawTile(context, tile, gid, box) {
  const width = box.right - box.left;
  const height = box.bottom - box.top;
  if (!tile.picture) {
    context.fillStyle = `${WALL_COLOUR}60`; // faint, so that stacked layers still show the map's shape
    context.fillRect(box.left, box.top, width, height);
    return;
  }
  const { source, detail } = tile.picture;
  const part = /** @type {const} */ ([
    tile.x * detail,
    tile.y * detail,
    tile.width * detail,
    tile.height * detail,
  ]);
  if (gid <= ID_MASK) {
    context.drawImage(source, ...part, box.left, box.top, width, height);
    return;
  }
  context.save();
  context.translate(box.left + width / 2, box.top + height / 2);
  context.scale(gid & FLIP_X ? -width : width, gid & FLIP_Y ? -height : height);
  if (gid & FLIP_DIAGONAL) context.transform(0, 1, 1, 0, 0, 0);
  context.drawImage(source, ...part, -0.5, -0.5, 1, 1);
  context.restore();
}

/**
 * Lists the visible layers from the bottom up, each with what it takes from its groups.
 * @param {any[]} layers
 * @returns {any[]}
 */
function flatten(layers, group = { opacity: 1, offsetx: 0, offsety: 0 }) {
  return layers.flatMap((layer) => {
    if (!layer.visible) return [];
    const placed = {
      ...layer,
      opacity: group.opacity * layer.opacity,
      offsetx: group.offsetx + (layer.offsetx ?? 0),
      offsety: group.offsety + (layer.offsety ?? 0),
      above: (layer.properties ?? []).some((/** @type {any} */ property) => property.name === "above"),
    };
    return layer.layers ? flatten(layer.layers, placed) : [placed];
  });
}

/**
 * @param {CanvasRenderingContext2D} context
 * @returns {Box} the canvas, in the context's units
 */
function visibleBox(context) {
  const { a, d, e, f } = context.getTransform();
  const { width, height } = context.canvas;
  return { left: -e / a, top: -f / d, right: (width - e) / a, bottom: (height - f) / d };
}

/**
 * @param {Box} box in cells
 * @param {{width: number, height: number}} grid
 * @returns {Box}
 */
function cellsWithin(box, grid) {
  return {
    left: Math.max(0, Math.floor(box.left)),
    top: Math.max(0, Math.floor(box.top)),
    right: Math.min(grid.width, Math.ceil(box.right)),
    bottom: Math.min(grid.height, Math.ceil(box.bottom)),
  };
}

/**
 * @param {URL} url
 * @returns {Promise<Picture | null>}
 */
async function loadPicture(url) {
  const image = new Image();
  image.src = url.href;
  try {
    await image.decode();
  } catch {
    console.warn(`gridtick: cannot load ${url}, so plain squares are drawn`);
    return null;
  }
  const { width, height } = image;
  if (!url.pathname.endsWith(".svg")) return { source: image, width, height, detail: 1 };
  const fits = Math.floor(SVG_MOST_PIXELS / Math.max(width, height));
  const detail = Math.max(1, Math.min(SVG_DETAIL, fits));
  const canvas = document.createElement("canvas");
  canvas.width = width * detail;
  canvas.height = height * detail;
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return { source: canvas, width, height, detail };
}
