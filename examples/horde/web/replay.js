// With -replay, the server starts the page from this script in place of main.js.

import { Replay, replayControls } from "/gridtick/index.js";
import { showEnd } from "/gridtick/ui/status.js";
import { byId } from "./dom.js";
import { show } from "./stage.js";

async function watch() {
  const replay = await Replay.load("/recording");
  show(replay);
  replayControls(replay);
  return replay;
}

byId("welcome").hidden = true;

/** The recording, unless it could not be opened. */
export const replay = await watch().catch((error) =>
  showEnd(new Error(`Cannot play: ${error.message}`), "Try again"),
);
