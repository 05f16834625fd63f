// Shows a map's art in Phaser 3.90 or 4.

/** @param {any} scene a Phaser.Scene, in its preload */
export function preloadTown(scene) {
  scene.load.setPath("/art/");
  scene.load.tilemapTiledJSON("town", "town.json");
  scene.load.once("filecomplete-tilemapJSON-town", () => {
    for (const set of scene.cache.tilemap.get("town").data.tilesets) {
      if (set.image) scene.load.image(set.name, set.image);
      for (const { image } of set.tiles ?? []) {
        if (image) scene.load.image(image, image);
      }
    }
  });
}

/** @param {any} scene a Phaser.Scene, in its create */
export function createTown(scene) {
  const map = scene.make.tilemap({ key: "town" });
  for (const set of map.tilesets) set.setImage(scene.textures.get(set.name));
  for (const [index, layer] of map.layers.entries()) {
    const above = layer.properties.some((/** @type {any} */ property) => property.name === "above");
    const drawn = map.createLayer(index, map.tilesets);
    drawn.setVisible(layer.visible).setDepth(above ? 1 : -1);
  }
  return map;
}

/**
 * Phaser hangs a sheet's tall tiles from the top of their cell, and moves them against the tileset's offset.
 * @param {any} scene
 * @param {any} map what createTown returned
 */
export function alignTallTiles(scene, map) {
  for (const { name, image, tileheight, tileoffset } of scene.cache.tilemap.get("town").data.tilesets) {
    if (image) map.getTileset(name).tileOffset.set(-tileoffset.x, tileheight - map.tileHeight - tileoffset.y);
  }
}
