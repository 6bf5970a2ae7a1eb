// Text in the browser's fonts, for the scripts that Graver's own font lacks.

const PIXELS_PER_EM = 256;
const MOST_PIXELS = 8192;
// In ems, as Graver sets its own text.
const LINE = 1.2;
const MARGIN = 0.05;

/** @type {import("./graver.js").Fonts} */
export const fonts = {
  draw(text, inks) {
    const canvas = new OffscreenCanvas(1, 1);
    const context = /** @type {OffscreenCanvasRenderingContext2D} */ (
      canvas.getContext("2d", { willReadFrequently: true })
    );
    const font = (/** @type {number} */ pixels) => `bold ${pixels}px sans-serif`;
    context.font = font(PIXELS_PER_EM);
    const ems = context.measureText(text).width / PIXELS_PER_EM + 2 * MARGIN;
    const em = Math.min(PIXELS_PER_EM, MOST_PIXELS / ems);
    context.font = font(em);
    const { actualBoundingBoxAscent: ascent, actualBoundingBoxDescent: descent } =
      context.measureText(text);
    canvas.width = Math.ceil(ems * em);
    canvas.height = Math.ceil(Math.max(LINE * em, ascent + descent + MARGIN * em));

    // A new size has reset the context.
    const { width, height } = canvas;
    const gradient = context.createLinearGradient(
      0.15 * width,
      0.15 * height,
      0.85 * width,
      0.85 * height,
    );
    inks.forEach((ink, index) => gradient.addColorStop(index / Math.max(inks.length - 1, 1), ink));
    [context.font, context.fillStyle, context.textAlign] = [font(em), gradient, "center"];
    context.fillText(text, width / 2, (height + ascent - descent) / 2);
    return context.getImageData(0, 0, width, height);
  },
};
