// A surface as a picture with bands of one colour, like the heights on a map.

const MOST_PIXELS = 640;
const BANDS = 14;
const DEEPEST = 0.5;
/** The eye sets pale tints further apart than deep ones. */
const OPACITIES = Uint8ClampedArray.from(
  { length: BANDS },
  (_, band) => 255 * DEEPEST * (band / (BANDS - 1)) ** 1.5,
);

/** @type {WeakMap<number[], { colour: string, picture: HTMLCanvasElement }>} */
const drawn = new WeakMap();

/**
 * The value between the grid's points.
 * @param {number[]} values
 * @param {number} side
 * @param {number} across Both as shares of the square.
 * @param {number} up
 */
function between(values, side, across, up) {
  const [x, y] = [across * (side - 1), up * (side - 1)];
  const at = Math.floor(y) * side + Math.floor(x);
  const lower = values[at] + (values[at + 1] - values[at]) * (x % 1);
  const upper = values[at + side] + (values[at + side + 1] - values[at + side]) * (x % 1);
  return lower + (upper - lower) * (y % 1);
}

/**
 * @param {number[]} values
 * @param {string} colour
 * @param {number} width In the screen's pixels.
 */
export function pictureOf(values, colour, width) {
  // Twice as fine as it is shown, so that the bands' edges are smooth.
  const pixels = Math.min(MOST_PIXELS, 2 * Math.ceil(width) || 1);
  const kept = drawn.get(values);
  if (kept?.colour === colour && kept.picture.width >= pixels) return kept.picture;
  const picture = Object.assign(document.createElement("canvas"), {
    width: pixels,
    height: pixels,
  });
  const context = /** @type {CanvasRenderingContext2D} */ (picture.getContext("2d"));
  const image = context.createImageData(pixels, pixels);
  const [side, low, high] = [Math.sqrt(values.length), Math.min(...values), Math.max(...values)];
  for (let pixel = 0; pixel < pixels * pixels; pixel++) {
    const [across, down] = [(pixel % pixels) + 0.5, Math.floor(pixel / pixels) + 0.5];
    const share =
      (between(values, side, across / pixels, 1 - down / pixels) - low) / (high - low || 1);
    image.data[4 * pixel + 3] = OPACITIES[Math.min(BANDS - 1, Math.floor(share * BANDS))];
  }
  context.putImageData(image, 0, 0);
  Object.assign(context, { globalCompositeOperation: "source-in", fillStyle: colour });
  context.fillRect(0, 0, pixels, pixels);
  drawn.set(values, { colour, picture });
  return picture;
}
