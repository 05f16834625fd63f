const wanted = /** @type {HTMLInputElement} */ (document.getElementById("sound"));
wanted.onclick = () => wanted.blur(); // or Space would press it again

/** @param {import("/gridtick/index.js").Room} room */
export function playSounds(room) {
  const audio = new AudioContext();
  let lastBlast = 0;

  /** Slides from one pitch to another. @type {(type: OscillatorType, from: number, to: number, seconds: number) => void} */
  function play(type, from, to, seconds) {
    if (!wanted.checked) return;
    if (audio.state !== "running") {
      audio.resume(); // a browser allows it once the player has pressed something
      return;
    }
    const end = audio.currentTime + seconds;
    const tone = new OscillatorNode(audio, { type, frequency: from });
    const volume = new GainNode(audio, { gain: 0.12 });
    tone.frequency.exponentialRampToValueAtTime(to, end);
    volume.gain.exponentialRampToValueAtTime(0.001, end);
    tone.connect(volume).connect(audio.destination);
    tone.start();
    tone.stop(end);
  }

  room.on("enter", ({ kind, owner }) => {
    if (kind === "bomb" && owner === room.playerId) play("triangle", 420, 180, 0.12);
    if (kind === "flame" && room.drawnTick !== lastBlast) {
      lastBlast = room.drawnTick; // one bang for all the flames of a frame
      play("sawtooth", 130, 25, 0.5);
    }
  });
}
