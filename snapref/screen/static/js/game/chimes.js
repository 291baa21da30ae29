// Little tunes for rulings. The microphone hears them, so each note swells slowly and is a pure tone above any voice:
// nothing like the crack of a slap or the sound of a word.

const SWELL_S = 0.09;
const NOTE_S = 0.55;
const GAP_S = 0.13;
const LOUDNESS = 0.08;
const KEY_HZ = 784;

/** Semitones above the key note. */
export const TUNES = {
  win: [4, 7, 12],
  tie: [7, 7],
  miscall: [4, 0],
  ask: [2, 9],
  out: [7, 4, 0],
  redeal: [0, 7],
  game_over: [0, 4, 7, 12, 7, 12],
};

/** Returns how long the tune lasts, in seconds. */
export function chime(context, kind, start = context.currentTime) {
  const tune = TUNES[kind] ?? [];
  tune.forEach((semitones, index) => {
    const at = start + index * GAP_S;
    const tone = new OscillatorNode(context, { frequency: KEY_HZ * 2 ** (semitones / 12) });
    const volume = new GainNode(context, { gain: 0 });
    volume.gain.setValueAtTime(0, at);
    volume.gain.linearRampToValueAtTime(LOUDNESS, at + SWELL_S);
    volume.gain.linearRampToValueAtTime(0, at + NOTE_S);
    tone.connect(volume).connect(context.destination);
    tone.start(at);
    tone.stop(at + NOTE_S);
  });
  return tune.length * GAP_S;
}
