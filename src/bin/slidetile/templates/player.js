// Plays the solution that the page holds as JSON. Lengths are in the canvas's pixels.

/**
 * @typedef {object} Solution
 * @property {number} rows
 * @property {number} columns
 * @property {number[]} start The tile in each cell.
 * @property {number[]} goal One board that meets the goal.
 * @property {number[]} labels For each cell, the first cell whose tile is interchangeable with its own.
 * @property {number | null} open The label of the cells on which any tile may end.
 * @property {string} moves The way that the blank goes, a letter for each tile that slides.
 * @property {"stm" | "mtm"} metric In "mtm", a run of one letter is one move.
 * @property {Record<string, string> | null} letters How the reader's notation writes each of those
 *   letters, unless it writes the numbers of tiles.
 * @property {number[]} wasted The numbers, from 1, of the moves that lead no nearer the goal.
 * @property {string | null} better A shorter solution, written as `moves` is.
 */

const BLANK = 0;
const ANY_TILE = -1;
/** @type {Record<string, string>} */
const WORDS = { U: "Up", D: "Down", L: "Left", R: "Right" };

const BOARD_SIDE = 1000;
const MIN_TILE_SIDE = 4;
const MAX_TILE_SIDE = 150;
/** A gap is one part in this many of a tile's side. Less than a pixel is left out. */
const GAP_PARTS = 24;
/** A smaller tile shows no number. */
const MIN_NUMBERED_SIDE = 30;
/** A larger board has tiles of three digits. */
const MAX_TWO_DIGIT_CELLS = 100;
/** The height of a number, as a part of its tile's side. */
const TWO_DIGIT_FONT = 0.42;
const THREE_DIGIT_FONT = 0.34;
const TRAY_COLOUR = "#2b3442";
/** That of a tile which the goal does not name. */
const OPEN_COLOUR = "#c3c9d1";
const INK_COLOUR = "#1d2530";
/** That of a tile which has just made a wasted move. */
const WASTED_COLOUR = "#e8420c";
/** A tile's hue tells its home row, and its lightness its home column. */
const HUE = { first: 10, range: 260 };
const LIGHTNESS = { first: 82, range: -16 };

/** In moves a second. */
const SPEEDS = [1, 2, 4, 10, 30, 100, 1000, 10000, 100000];
/** The page starts at the lowest speed, from this one up, that plays it all in so many seconds. */
const USUAL_SPEED = 4;
const PATIENCE_SECONDS = 90;
/** At higher speeds, tiles jump. */
const MAX_SLIDING_SPEED = 30;
/** A tile slides this much faster than the moves come, so that it rests between them. */
const SLIDE_HASTE = 1.5;
/** A longer frame, as in a hidden tab, counts as this long. */
const MAX_FRAME_SECONDS = 0.2;
/** The text that is shown on each side of the last move made. */
const NEARBY_LETTERS = 15;
/** A larger board is not spelt out for screen readers. */
const MAX_SPOKEN_CELLS = 400;
/** No more wasted moves than this get a button. */
const MAX_LISTED_MOVES = 200;
/** A Copy button says for this long what it has done. */
const COPIED_MILLISECONDS = 2000;

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind
 * @returns {T}
 */
function element(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no ${id}`);
  return found;
}

/** @type {(value: number, least: number, most: number) => number} */
const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

/** @type {Solution} */
const solution = JSON.parse(element("data", HTMLScriptElement).text);
const { rows, columns, letters } = solution;
const hasPushes = solution.metric === "mtm";
const canvas = element("board", HTMLCanvasElement);
const goalCanvas = element("goal", HTMLCanvasElement);
const seek = element("seek", HTMLInputElement);
const speedMenu = element("speed", HTMLSelectElement);

/**
 * How far each move takes the blank, in cells.
 * @type {Record<string, number>}
 */
const offsets = { U: -columns, D: columns, L: -1, R: 1 };
const side = clamp(Math.floor(BOARD_SIDE / Math.max(rows, columns)), MIN_TILE_SIDE, MAX_TILE_SIDE);
/** @type {(cell: number) => number} */
const rowOf = (cell) => Math.floor(cell / columns);
/** @type {(cell: number) => number} */
const columnOf = (cell) => cell % columns;

/**
 * By tile.
 * @type {string[]}
 */
const colours = [];
/**
 * By tile. A tile that has none may end on any open cell.
 * @type {number[]}
 */
const labels = [];
for (const [home, tile] of solution.goal.entries()) {
  const label = solution.labels[home];
  if (label === solution.open) continue;
  const hue = HUE.first + (HUE.range * rowOf(label)) / rows;
  const lightness = LIGHTNESS.first + (LIGHTNESS.range * columnOf(label)) / columns;
  colours[tile] = `hsl(${hue} 70% ${lightness}%)`;
  labels[tile] = label;
}
const shownGoal = solution.goal.map((tile, cell) =>
  solution.labels[cell] === solution.open ? ANY_TILE : tile,
);
/** @type {(tile: number) => string} */
const nameOf = (tile) => (tile === ANY_TILE ? "?" : String(tile));

/**
 * For each move of the line that is being played, its letters.
 * @type {string[]}
 */
let moves = [];
/**
 * The same moves, in the reader's notation.
 * @type {string[]}
 */
let notated = [];
/** @type {Set<number>} */
let wasted = new Set();
let isBetterLine = false;

const tiles = [...solution.start];
let blankCell = tiles.indexOf(BLANK);
let movesMade = 0;
let isPlaying = false;
/** The moves that are due and not yet made. Between frames it is less than one. */
let movesOwed = 0;
let lastFrameMilliseconds = 0;

/** @param {number} offset */
function moveBlank(offset) {
  tiles[blankCell] = tiles[blankCell + offset];
  blankCell += offset;
  tiles[blankCell] = BLANK;
}

/**
 * The cells of the tiles that a move slides: before it if `direction` is 1, and after it if -1.
 * @param {string | undefined} move
 * @param {number} direction
 */
function cellsOf(move, direction) {
  return Array.from(move ?? "", (way, index) => blankCell + direction * offsets[way] * (index + 1));
}

/**
 * Makes a move, and gives it in the reader's notation. A push is `R2`, or its tiles `5-6`.
 * @param {string} move
 */
function makeAndNotate(move) {
  const slid = cellsOf(move, 1).map((cell) => tiles[cell]);
  for (const way of move) moveBlank(offsets[way]);
  movesMade += 1;
  if (letters === null) return slid.join("-");
  return letters[move[0]] + (move.length > 1 ? move.length : "");
}

/** @param {string} move One of `notated`. */
function inWords(move) {
  if (letters === null) return `${move.includes("-") ? "tiles" : "tile"} ${move}`;
  return `${WORDS[move[0]]} ${move.slice(1)}`.trim();
}

/**
 * @param {HTMLCanvasElement} target
 * @param {number[]} shown The tile in each cell.
 * @param {(cell: number) => {slid: number, isWasted: boolean}} stateOf
 */
function paint(target, shown, stateOf) {
  const pen = target.getContext("2d");
  if (pen === null) return;
  pen.fillStyle = TRAY_COLOUR;
  pen.fillRect(0, 0, target.width, target.height);
  const fontScale = shown.length > MAX_TWO_DIGIT_CELLS ? THREE_DIGIT_FONT : TWO_DIGIT_FONT;
  pen.font = `600 ${side * fontScale}px system-ui, sans-serif`;
  pen.textAlign = "center";
  pen.textBaseline = "middle";

  const gap = side >= GAP_PARTS ? side / GAP_PARTS : 0;
  for (const [cell, tile] of shown.entries()) {
    if (tile === BLANK) continue;
    const { slid, isWasted } = stateOf(cell);
    const x = side * (columnOf(cell) + slid * Math.sign(columnOf(blankCell) - columnOf(cell)));
    const y = side * (rowOf(cell) + slid * Math.sign(rowOf(blankCell) - rowOf(cell)));
    pen.fillStyle = isWasted ? WASTED_COLOUR : (colours[tile] ?? OPEN_COLOUR);
    pen.fillRect(x + gap, y + gap, side - 2 * gap, side - 2 * gap);
    if (side >= MIN_NUMBERED_SIDE) {
      pen.fillStyle = INK_COLOUR;
      pen.fillText(nameOf(tile), x + side / 2, y + side / 2);
    }
  }
}

/** @param {number} progress How far the next move's tiles have slid, from 0 to 1. */
function draw(progress) {
  const slidingCells = cellsOf(moves[movesMade], 1);
  const wastedCells = wasted.has(movesMade) ? cellsOf(moves[movesMade - 1], -1) : [];
  paint(canvas, tiles, (cell) => ({
    slid: slidingCells.includes(cell) ? progress : 0,
    isWasted: wastedCells.includes(cell),
  }));
}

/** The text between two moves. */
const separator = letters === null || hasPushes ? " " : "";

/**
 * Some of the moves, in the reader's notation.
 * @param {number} from
 * @param {number} to
 */
function written(from, to) {
  const shown = notated.slice(Math.max(0, from), Math.max(0, to));
  return shown.map((move) => separator + move + separator).join("");
}

const isSolved = () =>
  tiles.every((tile, cell) => (labels[tile] ?? solution.open) === solution.labels[cell]);

/** @type {(name: string, shown: number[]) => string} */
const spoken = (name, shown) =>
  shown.length <= MAX_SPOKEN_CELLS ? `${name}: ${shown.map(nameOf).join(" ")}` : name;

function writeBoard() {
  /** @type {(_: unknown, row: number) => string} */
  const rowText = (_, row) => tiles.slice(row * columns, (row + 1) * columns).join(" ");
  element("board-text", HTMLElement).textContent = Array.from({ length: rows }, rowText).join("/");
}

/** Writes out the whole line, with its wasted moves marked. */
function writeMoves() {
  const text = element("moves-text", HTMLElement);
  text.replaceChildren();
  let done = 0;
  for (const number of wasted) {
    const mark = document.createElement("mark");
    mark.className = "wasted";
    mark.textContent = notated[number - 1];
    const before = [...notated.slice(done, number - 1), ""].join(separator);
    text.append(before, mark, number < notated.length ? separator : "");
    done = number;
  }
  text.append(notated.slice(done).join(separator));
}

/** Lists the wasted moves as buttons that go to them, and offers the other line. */
function writeReview() {
  const buttons = [...wasted].slice(0, MAX_LISTED_MOVES).map((number) => {
    const button = document.createElement("button");
    button.textContent = `${number}: ${inWords(notated[number - 1])}`;
    button.addEventListener("click", () => stopAt(number));
    return button;
  });
  element("wasted", HTMLElement).replaceChildren(...buttons);
  const count = `${wasted.size} wasted ${wasted.size === 1 ? "move" : "moves"}`;
  const ownTitle = wasted.size > 0 ? count : "Your moves";
  element("review-title", HTMLElement).textContent = isBetterLine ? "A better line" : ownTitle;
  const switchButton = element("switch", HTMLButtonElement);
  switchButton.textContent = isBetterLine ? "Back to your moves" : "Play a better line";
  switchButton.hidden = solution.better === null;
  element("review", HTMLElement).hidden = solution.better === null && wasted.size === 0;
}

/** Brings everything but the picture up to date. */
function describe() {
  const last = movesMade - 1;
  const [before, marked, after] = element("nearby", HTMLElement).children;
  const earlier = written(last - NEARBY_LETTERS, last).slice(-NEARBY_LETTERS);
  const later = written(movesMade, movesMade + NEARBY_LETTERS).slice(0, NEARBY_LETTERS);
  before.textContent = earlier.padStart(NEARBY_LETTERS);
  marked.textContent = written(last, movesMade);
  marked.classList.toggle("wasted", wasted.has(movesMade));
  after.textContent = later.padEnd(NEARBY_LETTERS);

  let words = `Move ${movesMade} of ${moves.length}`;
  if (movesMade > 0) words += `: ${inWords(notated[last])}`;
  if (wasted.has(movesMade)) words += ", wasted";
  if (movesMade === moves.length) words += isSolved() ? ". Finished!" : ". Not solved.";
  element("status", HTMLElement).textContent = words;

  canvas.setAttribute("aria-label", spoken("Board", tiles));
  // Writing out a large board at every frame would slow the playing down.
  if (!isPlaying || tiles.length <= MAX_SPOKEN_CELLS) writeBoard();
  element("play", HTMLButtonElement).textContent = isPlaying ? "Pause" : "Play";
  seek.valueAsNumber = movesMade;
}

/** @param {number} wanted The number of moves to have made. */
function goTo(wanted) {
  const target = clamp(wanted, 0, moves.length);
  while (movesMade < target) {
    for (const way of moves[movesMade]) moveBlank(offsets[way]);
    movesMade += 1;
  }
  while (movesMade > target) {
    movesMade -= 1;
    for (const way of moves[movesMade]) moveBlank(-offsets[way]);
  }
  if (movesMade === moves.length) isPlaying = false;
  describe();
  draw(0);
}

/** @param {number} milliseconds */
function onFrame(milliseconds) {
  const seconds = Math.min((milliseconds - lastFrameMilliseconds) / 1000, MAX_FRAME_SECONDS);
  lastFrameMilliseconds = milliseconds;
  const speed = SPEEDS[speedMenu.selectedIndex];
  if (isPlaying) {
    movesOwed += seconds * speed;
    if (movesOwed >= 1) goTo(movesMade + Math.floor(movesOwed));
    movesOwed %= 1;
  }
  if (isPlaying && speed <= MAX_SLIDING_SPEED) draw(Math.min(1, movesOwed * SLIDE_HASTE));
  requestAnimationFrame(onFrame);
}

/** @param {number} target */
function stopAt(target) {
  isPlaying = false;
  goTo(target);
}

function playOrPause() {
  isPlaying = !isPlaying;
  movesOwed = 0;
  const startsAgain = isPlaying && movesMade === moves.length;
  goTo(startsAgain ? 0 : movesMade);
}

/** Takes up the reader's own moves or the better line, at its start. */
function loadLine() {
  stopAt(0);
  const line = (isBetterLine ? solution.better : solution.moves) ?? "";
  moves = line.match(hasPushes ? /(.)\1*/g : /./g) ?? [];
  notated = moves.map(makeAndNotate);
  wasted = new Set(isBetterLine ? [] : solution.wasted);
  seek.max = String(moves.length);
  writeMoves();
  writeReview();
  goTo(0);
}

/** The better line is shown from where it leaves the reader's own. */
function switchLine() {
  isBetterLine = !isBetterLine;
  loadLine();
  goTo((solution.wasted[0] ?? 1) - 1);
  if (isBetterLine) playOrPause();
}

/** @param {number} steps */
function changeSpeed(steps) {
  speedMenu.selectedIndex = clamp(speedMenu.selectedIndex + steps, 0, SPEEDS.length - 1);
}

/**
 * The text stays selected, so that it can be copied by hand if the browser refuses.
 * @param {"board" | "moves"} name
 */
async function copy(name) {
  writeBoard();
  const text = element(`${name}-text`, HTMLElement);
  const button = element(`copy-${name}`, HTMLButtonElement);
  getSelection()?.selectAllChildren(text);
  try {
    await navigator.clipboard.writeText(text.textContent ?? "");
    button.textContent = "Copied";
  } catch {
    button.textContent = "Press Ctrl-C";
  }
  setTimeout(() => {
    button.textContent = "Copy";
  }, COPIED_MILLISECONDS);
}

/** By the id of the button. */
const actions = {
  first: () => stopAt(0),
  back: () => stopAt(movesMade - 1),
  play: playOrPause,
  next: () => stopAt(movesMade + 1),
  last: () => stopAt(moves.length),
  switch: switchLine,
  "copy-board": () => copy("board"),
  "copy-moves": () => copy("moves"),
};

const keys = new Map([
  [" ", actions.play],
  ["ArrowLeft", actions.back],
  ["ArrowRight", actions.next],
  ["Home", actions.first],
  ["End", actions.last],
  ["+", () => changeSpeed(1)],
  ["=", () => changeSpeed(1)],
  ["-", () => changeSpeed(-1)],
]);

function listen() {
  for (const [id, action] of Object.entries(actions)) {
    element(id, HTMLButtonElement).addEventListener("click", action);
  }
  seek.addEventListener("input", () => stopAt(seek.valueAsNumber));
  document.addEventListener("keydown", (event) => {
    const action = keys.get(event.key);
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    const isOnButton = event.key === " " && event.target instanceof HTMLButtonElement;
    if (isOnButton || event.target === speedMenu) return;
    event.preventDefault();
    action();
  });
  // On the way back to this page, a browser may put the slider where it was.
  window.addEventListener("pageshow", () => requestAnimationFrame(describe));
}

for (const picture of [canvas, goalCanvas]) {
  picture.width = columns * side;
  picture.height = rows * side;
}
paint(goalCanvas, shownGoal, () => ({ slid: 0, isWasted: false }));
goalCanvas.setAttribute("aria-label", spoken("Goal", shownGoal));
loadLine();
for (const speed of SPEEDS) {
  speedMenu.add(new Option(speed.toLocaleString("en"), String(speed)));
}
const quickEnough = SPEEDS.findIndex((speed) => speed * PATIENCE_SECONDS >= moves.length);
speedMenu.selectedIndex = Math.max(SPEEDS.indexOf(USUAL_SPEED), quickEnough);
listen();
requestAnimationFrame(onFrame);
