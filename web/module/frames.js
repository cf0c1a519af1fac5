// Keeps a canvas showing one engine's scene. Frames are quick while anything moves, and the last one is the best.

/** @import {Engine} from "./engine.js" */
/** @import {FrameRequest, ViewerEvents} from "./types.js" */

// From the best: a share of the screen's resolution, and the samples in each pixel.
const QUALITIES = [[1, 4], [1, 1], [0.7, 1], [0.5, 1], [0.35, 1]];
const SLOW_MS = 45, QUICK_MS = 12, REST_MS = 150;
// Threads that load tiles get their bytes from the one that draws, between its frames.
const PAGING_PAUSE_MS = crossOriginIsolated ? 60 : 0;
const MOST_PIXELS = 3840 * 2160, LONGEST_SIDE = 16384;

/** @param {HTMLCanvasElement} canvas @param {{pixels: ImageDataArray, width: number, height: number}} frame */
export function paint(canvas, {pixels, width, height}) {
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, {width, height});
    canvas.getContext("2d", {alpha: false})?.putImageData(new ImageData(pixels, width, height), 0, 0);
}

export class Frames {
    #canvas;
    #engine;
    #stale = false;
    #drawing = false;
    #quality = 0;
    #timer = 0;
    #time = 0;
    /** When the time was last set, while it runs. @type {number | undefined} */
    #since;
    /** @type {ImageDataArray | undefined} */
    #spare;

    /** @type {(frame: ViewerEvents["frame"]) => void} */
    onFrame = () => {};
    /** @type {(error: Error) => void} */
    onError = () => {};

    /** @param {HTMLCanvasElement} canvas @param {Engine} engine */
    constructor(canvas, engine) {
        this.#canvas = canvas;
        this.#engine = engine;
    }

    get time() { return this.#time + (this.#since === undefined ? 0 : (performance.now() - this.#since) / 1000); }

    get playing() { return this.#since !== undefined; }

    /** @param {number} time @param {boolean} playing */
    setClock(time, playing) {
        this.#time = time;
        this.#since = playing ? performance.now() : undefined;
        this.refresh();
    }

    /** @param {number} quality @returns {FrameRequest} */
    request(quality) {
        const [share, samples] = QUALITIES[quality];
        const across = Math.max(this.#canvas.clientWidth, 1), down = Math.max(this.#canvas.clientHeight, 1);
        const most = Math.min(Math.sqrt(MOST_PIXELS / (across * down)), LONGEST_SIDE / Math.max(across, down));
        const pixelScale = share * Math.min(devicePixelRatio, most);
        const [width, height] = [across, down].map((side) => Math.max(Math.round(side * pixelScale), 1));
        return {width, height, samples, pixelScale, time: this.time, complete: false};
    }

    /** Something has changed. */
    refresh() {
        this.#stale = true;
        if (!this.#drawing) this.#draw(this.#quality);
    }

    /** @param {number} quality */
    async #draw(quality) {
        clearTimeout(this.#timer);
        this.#drawing = true;
        await new Promise(requestAnimationFrame); // Which also stops the drawing in a hidden tab.
        this.#stale = false;
        try {
            const request = {...this.request(quality), spare: this.#spare};
            this.#spare = undefined;
            const {pixels, ...frame} = await this.#engine.call("draw", request);
            paint(this.#canvas, {pixels, ...frame});
            this.#spare = pixels;
            this.#drawing = false;
            const animated = frame.moves && this.playing;
            if (quality === this.#quality) this.#adapt(frame.milliseconds);
            if (this.#stale || animated) this.#draw(this.#quality);
            else if (frame.tilesPending) this.#timer = setTimeout(() => this.#draw(quality && 1), PAGING_PAUSE_MS);
            else if (quality) this.#timer = setTimeout(() => this.#draw(0), REST_MS);
            this.onFrame({...frame, final: !this.#drawing && !frame.tilesPending && !quality});
        } catch (error) {
            this.#drawing = false;
            this.onError(/** @type {Error} */ (error));
        }
    }

    /** @param {number} milliseconds */
    #adapt(milliseconds) {
        const step = milliseconds > SLOW_MS ? 1 : milliseconds < QUICK_MS ? -1 : 0;
        this.#quality = Math.max(0, Math.min(this.#quality + step, QUALITIES.length - 1));
    }
}
