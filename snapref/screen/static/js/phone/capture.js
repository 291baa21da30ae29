// The phone's camera and microphone. Each opens when the computer first wants it, and stays open while the phone has
// its job, because opening it again may ask for permission on a phone that is out of reach.

import { Outbox, now } from "./line.js";

const JPEG_QUALITY = 0.75;
const SOUND_RATE = 48000;
const RAW_SOUND = { echoCancellation: false, autoGainControl: false, noiseSuppression: false };
/** An iPhone can come back from a call with sound that says it is running, and is not. */
const SILENT_S = 2;

class Capture {
  stream = null;
  isWanted = false;
  isRefused = false;
  #opening = null;

  /** Called with each answer from the computer. */
  update(isWanted) {
    this.isWanted = isWanted;
    if (this.stream?.active === false) this.close();
    if (isWanted && !this.stream && !this.#opening && !this.isRefused && !document.hidden) this.#open();
  }

  close() {
    for (const track of this.stream?.getTracks() ?? []) track.stop();
    this.stream = this.#opening = null;
    this.isRefused = false;
  }

  async #open() {
    const opening = (this.#opening = navigator.mediaDevices.getUserMedia(this.constraints()));
    try {
      const stream = await opening;
      if (this.#opening !== opening) return stream.getTracks().forEach((track) => track.stop());
      this.stream = stream;
      await this.start(stream);
    } catch {
      if (this.#opening !== opening) return;
      this.close();
      this.isRefused = true;
    }
    this.#opening = null;
  }
}

export class Camera extends Capture {
  #video = document.querySelector("video");
  #canvas = document.createElement("canvas");
  #outbox = new Outbox("pictures", 30);
  #isSharp = false;

  update(isWanted, isSharp) {
    if (isWanted && isSharp !== this.#isSharp) {
      this.#isSharp = isSharp;
      this.stream
        ?.getVideoTracks()[0]
        .applyConstraints(this.constraints().video)
        .catch(() => {});
    }
    super.update(isWanted);
    if (this.stream && this.#video.paused && !document.hidden) this.#video.play().catch(() => {});
  }

  constraints() {
    const [width, height] = this.#isSharp ? [1920, 1080] : [1280, 720];
    return { video: { facingMode: "environment", width, height, frameRate: 30 } };
  }

  start(stream) {
    const onFrame = (shown, { captureTime }) => {
      if (this.stream !== stream) return;
      this.#video.requestVideoFrameCallback(onFrame);
      if (this.isWanted) this.#outbox.add((captureTime ?? shown) / 1000, this.#jpeg());
    };
    Object.assign(this.#video, { srcObject: stream, hidden: false });
    this.#video.requestVideoFrameCallback(onFrame);
  }

  close() {
    super.close();
    Object.assign(this.#video, { srcObject: null, hidden: true });
  }

  // toBlob would save a step, but waits for the page to be idle, and can finish out of order.
  #jpeg() {
    const { videoWidth: width, videoHeight: height } = this.#video;
    if (this.#canvas.width !== width || this.#canvas.height !== height) Object.assign(this.#canvas, { width, height });
    this.#canvas.getContext("2d", { alpha: false }).drawImage(this.#video, 0, 0);
    const text = atob(this.#canvas.toDataURL("image/jpeg", JPEG_QUALITY).split(",")[1]);
    const bytes = new Uint8Array(text.length);
    for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
    return bytes;
  }
}

export class Microphone extends Capture {
  #outbox = new Outbox("sound", 50);
  #context = null;
  #heardAt = 0;

  /** A browser starts sound only after a tap. */
  get needsTap() {
    return this.isWanted && this.#context !== null && now() > this.#heardAt + SILENT_S;
  }

  /** Called during a tap. */
  restart() {
    if (this.stream) this.start(this.stream).catch(() => this.close());
  }

  constraints() {
    return { audio: RAW_SOUND };
  }

  async start(stream) {
    this.#stopSound();
    this.#heardAt = now();
    const context = (this.#context = new AudioContext());
    const source = context.createMediaStreamSource(stream);
    context.resume();
    await context.audioWorklet.addModule("/_/static/js/phone/sound_worklet.js");
    const node = new AudioWorkletNode(context, "sound", { processorOptions: { rate: SOUND_RATE } });
    node.port.onmessage = ({ data }) => {
      this.#heardAt = now();
      if (this.isWanted) this.#outbox.add(this.#heardAt, new Uint8Array(data.buffer));
      else this.#outbox.interrupt();
    };
    source.connect(node).connect(context.destination); // It gives out nothing, but Safari runs only what is connected.
  }

  close() {
    super.close();
    this.#stopSound();
  }

  #stopSound() {
    this.#context?.close();
    this.#context = null;
    this.#outbox.interrupt();
  }
}
