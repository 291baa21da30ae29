// The page's line to the referee: one socket brings the parts of the view that change; commands are posted.

const RETRY_MS = 1000;
const TOAST_MS = 8000;

/** What is forgotten on moving to another screen. `side` draws a screen that only this page is showing. */
const FRESH = { toast: null, dialog: null, side: null, names: null };

/** `view` is the referee's; the rest belongs to this page alone. */
export const page = { view: null, connected: false, busy: false, ...FRESH };

let socket;
let toastTimer;
let lastCommand = Promise.resolve();
let isStale = false;
let onChange = () => {};

/** Draws afterwards, since drawing can itself set off a handler: taking a field away makes it lose the focus. */
export function set(changes = {}) {
  Object.assign(page, changes);
  if (isStale) return;
  isStale = true;
  queueMicrotask(() => {
    isStale = false;
    onChange();
  });
}

export function connect(changed) {
  onChange = changed;
  socket = new WebSocket(`ws://${location.host}/_/view`);
  socket.onopen = tellVisibility;
  socket.onmessage = ({ data }) => {
    const changes = JSON.parse(data);
    const side = changes.screen === "home" ? page.side : null; // Past games stay open when their game is left.
    if (changes.visit && changes.visit !== page.view?.visit) set({ ...FRESH, side, view: changes, connected: true });
    else set({ view: { ...page.view, ...changes }, connected: true });
  };
  socket.onclose = () => {
    set({ connected: false });
    if (page.view?.screen !== "closed") setTimeout(() => connect(changed), RETRY_MS);
  };
}

/** For what cannot wait for a request of its own. */
export function signal(message) {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
}

function tellVisibility() {
  signal({ visible: !document.hidden });
}
document.addEventListener("visibilitychange", tellVisibility);

/** Asks the referee to do something, after all that was asked before. True if it was done; otherwise the page says why not. */
export async function command(name, details = {}) {
  lastCommand = lastCommand.then(() => request(`/_/do/${name}`, { method: "POST", body: JSON.stringify(details) }));
  return (await lastCommand) !== null;
}

/** For a command that opens or closes a camera, which can take seconds. */
export async function slowCommand(name, details) {
  if (page.busy) return;
  set({ busy: true });
  await command(name, details);
  set({ busy: false });
}

export async function request(url, options) {
  try {
    const response = await fetch(url, options);
    const answer = await response.json();
    if (response.ok) return answer;
    toast(asSentences(answer.error));
  } catch {
    toast("The referee did not answer. Is snapref still running?");
  }
  return null;
}

/** The referee's errors are worded for a terminal too, as "cause; remedy". */
function asSentences(error) {
  const capital = (text) => text.replace(/^\p{Ll}+(?=\s)/u, (word) => word[0].toUpperCase() + word.slice(1));
  if (/[.!?]$/.test(error)) return error;
  const [, cause, remedy] = error.match(/^(.*); (.*)$/s) ?? [null, error];
  return remedy ? `${capital(cause)}. ${capital(remedy)}.` : `${capital(cause)}.`;
}

export function toast(text) {
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => set({ toast: null }), TOAST_MS);
  set({ toast: text });
}
