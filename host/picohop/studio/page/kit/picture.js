// Pictures on canvases. A picture is a level for each pixel: -100 is off, 100 on, and 0 unknown.

import { all, make } from "./dom.js";

/** Red, green and blue, by name. */
export const colours = {};

/** For each canvas, how to paint it again. */
export const painters = new WeakMap();

/** Take the colours from the style sheet, and paint everything again in them. */
export function readColours() {
  const probe = document.body.appendChild(make("i"));
  for (const name of ["on", "off", "unknown", "accent", "warm", "surface"]) {
    probe.style.color = `var(--${name})`;
    colours[name] = getComputedStyle(probe).color.match(/\d+/g).map(Number);
  }
  probe.remove();
  for (const canvas of all("canvas")) painters.get(canvas)?.();
}
readColours();

/** The levels of a picture from Python's `pack`. */
export function unpack(text) {
  const [data, bits] = text.split(":").reverse();
  const bytes = atob(data);
  const levels = new Int8Array(Number(bits ?? bytes.length));
  for (let at = 0; at < levels.length; at++) {
    if (bits) levels[at] = bytes.charCodeAt(at >> 3) & (128 >> (at & 7)) ? 100 : -100;
    else levels[at] = bytes.charCodeAt(at);
  }
  return levels;
}

const mix = (from, to, share) => from.map((value, at) => value + (to[at] - value) * share);

/** An ink gives the colour of a level. */
export const inks = {
  plain: (level) => (level ? mix(colours.off, colours.on, (level + 100) / 200) : colours.unknown),
  answer: (level) =>
    level ? mix(colours.off, colours.accent, (level + 100) / 200) : colours.unknown,
  weight: (level) =>
    mix(colours.off, level > 0 ? colours.accent : colours.warm, (0.8 * Math.abs(level)) / 100),
};

/** A `marked` pixel is orange: fully if it is on, and faintly if it is off. */
export function colourOf({ levels, ink = inks.plain, marked }, pixel) {
  if (marked?.(pixel)) return mix(colours.off, colours.warm, levels[pixel] > 0 ? 1 : 0.35);
  return ink(levels[pixel]);
}

function toImage(picture) {
  const [height, width] = picture.shape;
  const image = new ImageData(width, height);
  const known = new Map();
  for (let pixel = 0; pixel < height * width; pixel++) {
    const kind = picture.levels[pixel] + (picture.marked?.(pixel) ? 1000 : 0);
    if (!known.has(kind)) known.set(kind, [...colourOf(picture, pixel), 255]);
    image.data.set(known.get(kind), 4 * pixel);
  }
  return image;
}

/** Paint with one canvas pixel for each of the picture's. The style sheet enlarges it. */
export function paintSmall(canvas, picture) {
  const paint = () => {
    [canvas.height, canvas.width] = picture.shape;
    canvas.getContext("2d").putImageData(toImage(picture), 0, 0);
  };
  painters.set(canvas, paint);
  paint();
  return canvas;
}

export function thumbnail(packed, shape) {
  return paintSmall(make("canvas.thumbnail"), { levels: unpack(packed), shape });
}
