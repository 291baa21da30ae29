// The phone's lines to the computer. Each carries one message at a time and gets an answer to it.

const PATIENCE_MS = 2500;
const SOCKET_AGAIN_MS = 30_000;

/** Names this loading of the page, as its clock starts at zero. */
const run = crypto.randomUUID();

/** The phone's clock, on which everything is stamped, in seconds. */
export const now = () => performance.now() / 1000;
export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** The computer has said no, as opposed to not answering. */
export class Refusal extends Error {}

export async function post(path, body) {
  const response = await fetch(path, { method: "POST", body, signal: AbortSignal.timeout(PATIENCE_MS) });
  const answer = await response.json();
  if (!response.ok) throw new Refusal(answer.error);
  return answer;
}

/** POST always works. A socket is quicker, and is used whenever one has connected, which in Safari may be never. */
export class Line {
  #socket = null;
  #triedAt = -Infinity;

  async exchange(header, parts = []) {
    const body = joined([new TextEncoder().encode(`${JSON.stringify({ run, ...header })}\n`), ...parts]);
    if (this.#socket?.readyState === WebSocket.OPEN) return this.#bySocket(body);
    const answer = await post("/_/send", body);
    if (performance.now() > this.#triedAt + SOCKET_AGAIN_MS) {
      this.#triedAt = performance.now();
      this.#socket?.close();
      this.#socket = new WebSocket(`wss://${location.host}/_/socket`);
    }
    return answer;
  }

  #bySocket(body) {
    const socket = this.#socket;
    return new Promise((resolve, reject) => {
      const fail = () => {
        clearTimeout(timer);
        socket.close();
        reject(new Error("The socket gave no answer."));
      };
      const timer = setTimeout(fail, PATIENCE_MS);
      socket.onclose = fail;
      socket.onmessage = ({ data }) => {
        clearTimeout(timer);
        resolve(JSON.parse(data));
      };
      socket.send(body);
    });
  }
}

function joined(parts) {
  const whole = new Uint8Array(parts.reduce((size, part) => size + part.length, 0));
  parts.reduce((start, part) => (whole.set(part, start), start + part.length), 0);
  return whole;
}

const MOST_BYTES = 4_000_000;

/** Sends stamped pictures or sound, all that has gathered at a time. When the network is behind, the oldest go. */
export class Outbox {
  #line = new Line();
  #waiting = [];
  #lost = 0;
  #isSending = false;

  constructor(kind, most) {
    this.kind = kind;
    this.most = most;
  }

  add(t, bytes) {
    this.#waiting.push({ t, bytes });
    const size = () => this.#waiting.reduce((sum, each) => sum + each.bytes.length, 0);
    for (; this.#waiting.length > this.most || size() > MOST_BYTES; this.#lost++) this.#waiting.shift();
    if (!this.#isSending) this.#send();
  }

  /** Notes that what comes next does not follow on from what came before. */
  interrupt() {
    this.#lost ||= 1;
  }

  async #send() {
    this.#isSending = true;
    while (this.#waiting.length) {
      const [batch, lost] = [this.#waiting.splice(0), this.#lost];
      const header = { kind: this.kind, lost, parts: batch.map(({ t, bytes }) => [t, bytes.length]) };
      this.#lost = 0;
      try {
        await this.#line.exchange(
          header,
          batch.map(({ bytes }) => bytes),
        );
      } catch {
        this.#lost += batch.length;
        await sleep(200);
      }
    }
    this.#isSending = false;
  }
}
