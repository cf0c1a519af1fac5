// larch in a canvas, for any page. docs/browser.md describes it.
import {Engine, loadProgram} from "./engine.js";
import {placeFiles} from "./files.js";
import {Frames, paint} from "./frames.js";
import {watchGestures} from "./gestures.js";

/** @import {Files} from "./files.js" */
/** @import {Look, Move, PlacedFile, Scene, TreeNode, ViewerEvents, ViewerOptions} from "./types.js" */
/** @typedef {(signal: AbortSignal) => Promise<PlacedFile[]>} Gather */

const MOST_WARNINGS = 1000;

export class Viewer {
    #canvas;
    #background;
    #events = new EventTarget();
    #life = new AbortController();
    /** Cancels the load or the saving that is under way. */
    #job = new AbortController();
    /** @type {{engine: Engine, frames: Frames, files: PlacedFile[]} | undefined} */
    #shown;

    /** How many threads draw. @readonly */
    threads;

    /**
     * @param {HTMLCanvasElement} canvas Its size must come from CSS, since the viewer sets its width and height.
     * @param {ViewerOptions} options
     */
    constructor(canvas, {background = [51, 51, 102], threads = Math.min(navigator.hardwareConcurrency, 8)} = {}) {
        this.#canvas = canvas;
        this.#background = background;
        this.threads = crossOriginIsolated ? Math.max(Math.floor(threads) || 1, 1) : 1;
        canvas.tabIndex = 0;
        Object.assign(canvas.style, {touchAction: "none", contain: "size"});
        watchGestures(canvas, (move, x, y) => this.#steer(move, x, y), this.#life.signal);
        const sizes = new ResizeObserver(() => this.#shown?.frames.refresh());
        sizes.observe(canvas);
        this.#life.signal.addEventListener("abort", () => sizes.disconnect());
    }

    /**
     * @template {keyof ViewerEvents} Name
     * @param {Name} name
     * @param {(detail: ViewerEvents[Name]) => void} listener
     * @returns {() => void} Ends the listening.
     */
    on(name, listener) {
        /** @param {Event} event */
        const pass = (event) => listener(/** @type {CustomEvent} */ (event).detail);
        this.#events.addEventListener(name, pass);
        return () => this.#events.removeEventListener(name, pass);
    }

    /** @template {keyof ViewerEvents} Name @param {Name} name @param {ViewerEvents[Name]} detail */
    #emit(name, detail) { this.#events.dispatchEvent(new CustomEvent(name, {detail})); }

    /**
     * Shows files or folders in place of the scene before, which stays if this fails or is cancelled.
     * @param {Files} files
     */
    open(files) { return this.#show((signal) => placeFiles(files, signal)); }

    openSample() { return this.#show(async () => []); }

    /** Stops `open` or `saveGlb`, whose promise is rejected with an AbortError. Each also cancels the one before. */
    cancel() {
        this.#job.abort();
        this.#job = new AbortController();
    }

    /**
     * Runs a job in a new engine, which is ended afterwards unless it has become the one that shows.
     * @template Result
     * @param {Gather} gather
     * @param {(engine: Engine, files: PlacedFile[]) => Promise<Result>} job
     */
    async #inNewEngine(gather, job) {
        this.cancel();
        const {signal} = this.#job;
        /** @type {Promise<never>} */
        const cancelled = new Promise((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));
        const [program, files] = await Promise.race([Promise.all([loadProgram(), gather(signal)]), cancelled]);
        const engine = new Engine(program);
        engine.onProgress = (share) => this.#emit("progress", share);
        try {
            return await Promise.race([job(engine, files), cancelled]);
        } finally {
            if (engine !== this.#shown?.engine) engine.end();
        }
    }

    /** @param {Gather} gather @returns {Promise<Scene>} */
    #show(gather) {
        return this.#inNewEngine(gather, async (engine, files) => {
            /** @type {string[]} */
            const warnings = [];
            engine.onWarning = (warning) => warnings.push(warning);
            const scene = await engine.load(files, this.threads), frames = new Frames(this.#canvas, engine);
            await engine.call("show", this.#background);
            const playing = !matchMedia("(prefers-reduced-motion)").matches;
            if (playing && scene.clips.length && !scene.clips.some((clip) => clip.playing)) {
                await engine.call("play", 0);
                scene.clips[0].playing = true;
            }
            const first = await engine.call("draw", frames.request(1));

            this.#shown?.engine.end();
            this.#shown = {engine, frames, files};
            paint(this.#canvas, first);
            frames.onFrame = (frame) => this.#emit("frame", frame);
            frames.onError = (error) => error.name === "AbortError" || this.#emit("error", error.message);
            frames.setClock(0, playing);
            this.#emit("scene", scene);
            let told = 0;
            engine.onWarning = (warning) => told++ <= MOST_WARNINGS && this.#emit("warning", warning);
            warnings.forEach(engine.onWarning);
            return scene;
        });
    }

    #present() {
        if (!this.#shown) throw new Error("no scene is open");
        return this.#shown;
    }

    /** @param {Move} move */
    #steer(move, x = 0, y = 0) {
        this.#shown?.engine.call("steer", move, x, y).catch(() => {}); // The frame reports an engine that has gone.
        this.#shown?.frames.refresh();
    }

    /** Fits the whole scene in the view, as at first. */
    goHome() { this.#steer("go_home"); }

    /** Places the camera. @param {Look} look */
    async look(look) {
        const {engine, frames} = this.#present();
        await engine.call("look", look);
        frames.refresh();
    }

    /** In seconds, for everything that moves. */
    get time() { return this.#shown?.frames.time ?? 0; }
    set time(seconds) { this.#shown?.frames.setClock(seconds, this.playing); }

    /** Whether the time runs. For a new scene it does, unless the user prefers reduced motion. */
    get playing() { return this.#shown?.frames.playing ?? false; }
    set playing(playing) { this.#shown?.frames.setClock(this.time, playing); }

    /** Stops the other clips, and starts this one. @param {number} clip Its place in the scene's, or -1 for none. */
    async playClip(clip) {
        const {engine, frames} = this.#present();
        await engine.call("play", clip);
        frames.setClock(0, true);
    }

    /**
     * Part of the tree, as it is now: tiles come and go.
     * @param {number[]} path With [] it gives the root, with [0] the root's children, with [0, 2] those of the third.
     * @returns {Promise<TreeNode[]>}
     */
    async nodes(path, first = 0, count = 100) { return this.#present().engine.call("nodes", path, first, count); }

    /** What shows, at the best quality and with every tile that it needs. @returns {Promise<Blob>} */
    async savePng() {
        const {engine, frames} = this.#present(), canvas = document.createElement("canvas");
        paint(canvas, await engine.call("draw", {...frames.request(0), complete: true}));
        const png = await new Promise((resolve) => canvas.toBlob(resolve));
        if (!png) throw new Error("the picture is too large for the browser's memory");
        return png;
    }

    /**
     * The whole scene, with tiles at their finest. It is loaded afresh, so the view goes on.
     * @returns {Promise<Blob>}
     */
    async saveGlb() {
        const {files} = this.#present();
        return this.#inNewEngine(async () => files, async (engine) => {
            await engine.load(files, this.threads);
            engine.onWarning = (warning) => this.#emit("warning", warning);
            return engine.call("saveGlb");
        });
    }

    /** Ends the workers, and leaves the canvas alone from now on. */
    close() {
        this.cancel();
        this.#life.abort();
        this.#shown?.engine.end();
        this.#shown = undefined;
    }
}
