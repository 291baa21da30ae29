// Gathers the microphone's first channel into lots of 16-bit samples, at the rate that the computer expects.

const LOT_S = 0.04;

class Sound extends AudioWorkletProcessor {
  constructor({ processorOptions: { rate } }) {
    super();
    this.step = sampleRate / rate;
    this.lot = new Int16Array(Math.round(rate * LOT_S));
    this.count = 0;
    this.last = 0;
    /** Where the next sample is wanted, from 0 at the last one that came to 1 at the one that comes next. */
    this.place = 1;
  }

  process([[samples = []]]) {
    for (const sample of samples) {
      for (; this.place <= 1; this.place += this.step) this.put(this.last + (sample - this.last) * this.place);
      this.place -= 1;
      this.last = sample;
    }
    return true;
  }

  put(sample) {
    this.lot[this.count++] = Math.round(32767 * Math.max(-1, Math.min(1, sample)));
    if (this.count < this.lot.length) return;
    this.port.postMessage(this.lot);
    this.count = 0;
  }
}

registerProcessor("sound", Sound);
