// A phone's page: pairs, keeps its clock in step with the computer's, and does the job that is chosen on it.

import { render } from "../dom.js";
import { Camera, Microphone } from "./capture.js";
import { Line, Refusal, now, post, sleep } from "./line.js";
import { phoneScreen } from "./screen.js";

/** Often enough to keep the Wi-Fi radio awake, and for a ruling not to wait long on a buzzer that was not pressed. */
const TICK_MS = 100;
const RETRY_MS = 400;
const MOST_PRESSES = 32;

const [camera, microphone] = [new Camera(), new Microphone()];
const state = { view: null, isLost: false, refusal: null, camera, microphone };
let presses = [];
let pressCount = 0;
let chosenJob = null;
let isUrgent = false;
let wake = () => {};

function hurry() {
  isUrgent = true;
  wake();
}

const actions = {
  /** With the time of the touch, which the browser knows better than the moment at which this runs. */
  buzz({ timeStamp }) {
    presses = [...presses, [++pressCount, timeStamp / 1000]].slice(-MOST_PRESSES);
    navigator.vibrate?.(30);
    hurry();
  },
  choose(job) {
    chosenJob = job;
    stayAwake();
    hurry();
  },
  tryAgain() {
    for (const each of [camera, microphone]) each.isRefused = false;
    microphone.restart();
  },
};

const draw = () => render(document.getElementById("page"), phoneScreen(state, actions));

let wakeLock = null;

async function stayAwake() {
  if (!wakeLock || wakeLock.released) wakeLock = await navigator.wakeLock?.request("screen").catch(() => null);
}

function show(view) {
  if (view?.job !== state.view?.job) for (const each of [camera, microphone]) each.close();
  Object.assign(state, { view, isLost: false });
  camera.update(Boolean(view?.send.pictures), view?.send.sharp);
  microphone.update(Boolean(view?.send.sound));
}

async function tick(line, echo) {
  const job = chosenJob;
  const refused = [camera.isRefused && "camera", microphone.isRefused && "microphone"].filter(Boolean);
  const answer = await line.exchange({ kind: "tick", sent: now(), echo, presses, hidden: document.hidden, refused, job });
  const received = now();
  presses = presses.filter(([number]) => number > answer.pressed);
  if (chosenJob === job) chosenJob = null;
  show(answer.view);
  return [answer.at, received];
}

async function pair() {
  const code = new URLSearchParams(location.search).get("code");
  if (!code) return;
  await post("/_/pair", code);
  history.replaceState(null, "", "/");
}

async function keepInTouch() {
  const line = new Line();
  let echo = null;
  while (!state.refusal) {
    isUrgent = false;
    const due = sleep(TICK_MS);
    try {
      await pair();
      echo = await tick(line, echo);
    } catch (error) {
      [echo, state.isLost, camera.isWanted, microphone.isWanted] = [null, true, false, false];
      if (error instanceof Refusal) state.refusal = error.message;
      else await sleep(RETRY_MS);
    }
    draw();
    if (!isUrgent) await Promise.race([due, new Promise((resolve) => (wake = resolve))]);
  }
  show(null);
  wakeLock?.release();
}

document.addEventListener("visibilitychange", () => {
  if (!document.hidden) stayAwake();
  hurry();
});
document.addEventListener("click", stayAwake);
stayAwake();
draw();
keepInTouch();
