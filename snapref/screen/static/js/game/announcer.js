// Plays each ruling's tune and speaks it. The words come from the referee, who has taken every call word out of them.

import { set } from "../link.js";
import { chime } from "./chimes.js";

/** Tablets start silent, so that a ruling is not spoken twice. */
let wanted = ["127.0.0.1", "localhost"].includes(location.hostname);
let context;
let current;
let waiting;

export const soundIsOn = () => wanted && Boolean(context);

export function switchSound(on) {
  wanted = on;
  if (!on) hush();
  wakeSound();
  set();
}

/** Browsers allow sound only from a tap or a key onwards. */
export function wakeSound() {
  if (!wanted || context) return;
  context = new AudioContext();
  globalThis.speechSynthesis?.speak(new SpeechSynthesisUtterance(""));
  set();
}

/** What was queued is dropped as soon as it is out of date: a corrected ruling is never spoken. */
export function announce(view) {
  const id = view && `${view.visit} ${view.speech?.number}`;
  if (id === current) return;
  const justArrived = !current;
  current = id;
  hush();
  if (justArrived || !view?.speech || !soundIsOn()) return;
  context.resume();
  waiting = setTimeout(() => speak(view.speech.text), 1000 * chime(context, view.speech.tune));
}

function hush() {
  clearTimeout(waiting);
  globalThis.speechSynthesis?.cancel();
}

function speak(text) {
  // Any other voice would send the players' names to its maker.
  const voices = (globalThis.speechSynthesis?.getVoices() ?? []).filter(
    (voice) => voice.localService && voice.lang.startsWith("en"),
  );
  const voice = bestVoice(voices);
  if (voice) speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(text), { voice, lang: voice.lang }));
}

const PLAIN_VOICES = /^(Samantha|Daniel|Karen)\b/;

/** Safari marks every voice as the default, and Apple's list has joke voices near its top. */
export function bestVoice(voices) {
  const defaults = voices.filter((each) => each.default);
  if (defaults.length === 1) return defaults[0];
  const plain = voices.filter((each) => PLAIN_VOICES.test(each.name));
  const choice = plain.length ? plain : voices;
  return choice.find((each) => each.lang === navigator.language) ?? choice[0];
}
