// Menagerie's animals, for those who cannot read yet.

const PICTURES = {
  cow: "🐮",
  dog: "🐶",
  cat: "🐱",
  duck: "🦆",
  sheep: "🐑",
  pig: "🐷",
  horse: "🐴",
  owl: "🦉",
  bee: "🐝",
  bird: "🐦",
  chicken: "🐔",
  frog: "🐸",
  goose: "🦢",
  lion: "🦁",
  mouse: "🐭",
  snake: "🐍",
  turkey: "🦃",
  wolf: "🐺",
};

export const animalPicture = (animal) => (Object.hasOwn(PICTURES, animal) ? PICTURES[animal] : "🐾");
