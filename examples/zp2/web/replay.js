// With -replay, the server starts the page from this script in place of main.js.

import { Replay, replayControls } from "/gridtick/index.js";
import { showEnd } from "/gridtick/ui/status.js";
import { show } from "./dom.js";
import { play } from "./stage.js";

document.body.classList.add("replay");

/** The recording, or null if it could not be opened. */
export const replay = await Replay.load("/recording").catch((error) => {
  showEnd(new Error(`Cannot play: ${error.message}`), "Try again");
  return null;
});

if (replay) {
  show("play");
  play(replay);
  replayControls(replay);
}
