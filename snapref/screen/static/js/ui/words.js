// Numbers as people say them.

export const count = (n, noun) => `${n} ${noun}${n === 1 ? "" : "s"}`;

export function clock(seconds) {
  const whole = Math.max(0, Math.floor(seconds));
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

export const inSeconds = (seconds) => (seconds === null ? "–" : `${seconds.toFixed(2)} s`);

export const day = (stamp) =>
  new Date(stamp).toLocaleString(undefined, {
    weekday: "short",
    day: "numeric",
    month: "short",
    hour: "numeric",
    minute: "2-digit",
  });
