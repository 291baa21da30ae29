// Step 5: a slap lines the sound up with the picture.

import { h } from "../dom.js";
import { note } from "../ui/controls.js";
import { level } from "./camera.js";
import { seatedPicture } from "./voices.js";

export function slapStep(view) {
  const { ready, target, slaps, unseen, delay_ms: delay } = view.progress;
  const measured = `The ${delay < 0 ? "picture" : "sound"} is ${Math.abs(Math.round(delay))} ms behind, and I will allow for that.`;
  return {
    done: slaps > 0,
    picture: seatedPicture(view, null, target && h(".mark.target", { vars: { x: target[0], y: target[1] } })),
    content: [
      h("h1", "One good slap"),
      h(
        ".prompt.seat-none",
        h("p", ready ? "Slap where the ring is, and leave your hand there." : "One moment…"),
        level("Microphone level", Math.max(0, ...view.levels)),
      ),
      h(
        "div",
        { role: "status" },
        slaps > 0
          ? note("good", h("b", "Got it! "), measured, slaps < 3 && " Slap again to make it more exact.")
          : unseen && note("warn", "I heard that, but saw no hand land. Take your hand right away, then slap where the ring is."),
      ),
      h("p.soft", "Cameras run a little behind microphones. Seeing and hearing the same slap tells me by how much."),
    ],
  };
}
