// The page's end of a worker that runs larch. Each scene gets a new one: ending it cancels a load at once, and is the
// only way to give WebAssembly's memory back.

/** @import {Commands, FrameRequest, PlacedFile, Program, Reply, Scene} from "./types.js" */

// Copying many more to a worker would hold up the page.
const FILES_AT_ONCE = 500;

/** @param {string} name */
async function fetched(name) {
    const response = await fetch(new URL(name, import.meta.url));
    if (!response.ok) throw new Error(`cannot load ${response.url}: status ${response.status}`);
    return response.arrayBuffer();
}

/** @param {string} name */
const script = async (name) => URL.createObjectURL(new Blob([await fetched(name)], {type: "text/javascript"}));

/** @type {Promise<Program> | undefined} */
let program;

/** Later workers start from the same blobs, so they make no request, and may come from another origin. */
export function loadProgram() {
    const name = crossOriginIsolated ? "threaded" : "single";
    return program ??= Promise.all([
        fetched(`${name}.wasm`).then(WebAssembly.compile), script("worker.js"), script(`${name}.js`),
        crossOriginIsolated ? script(`${name}.worker.js`) : undefined,
    ]).then(([module, worker, runtime, helper]) => ({module, worker, runtime, helper}), (error) => {
        program = undefined;
        throw error;
    });
}

export class Engine {
    #program;
    #worker;
    /** @type {{resolve: (value: any) => void, reject: (error: Error) => void}[]} */
    #waiting = [];
    /** @type {Error | undefined} */
    #ending;

    /** @type {(share: number) => void} */
    onProgress = () => {};
    /** @type {(warning: string) => void} */
    onWarning = () => {};

    /** @param {Program} code */
    constructor(code) {
        this.#program = code;
        this.#worker = new Worker(code.worker);
        this.#worker.onmessage = (event) => this.#receive(event.data);
        this.#worker.onerror = (event) => {
            event.preventDefault();
            this.end(new Error(`larch has stopped: ${event.message ?? "its worker did not start"}`));
        };
    }

    /** @param {Reply} reply */
    #receive({progress, crash, value, failure, warnings = []}) {
        if (progress !== undefined) return this.onProgress(progress);
        if (crash) return this.end(new Error(crash));
        warnings.forEach((warning) => this.onWarning(warning));
        const caller = this.#waiting.shift();
        if (failure === undefined) caller?.resolve(value);
        else caller?.reject(new Error(failure));
    }

    /**
     * @template {keyof Commands} Name
     * @param {Name} name
     * @param {Parameters<Commands[Name]>} values
     * @returns {Promise<Awaited<ReturnType<Commands[Name]>>>}
     */
    call(name, ...values) {
        if (this.#ending) return Promise.reject(this.#ending);
        return new Promise((resolve, reject) => {
            const spare = /** @type {Partial<FrameRequest> | undefined} */ (values[0])?.spare;
            this.#worker.postMessage([name, ...values], spare ? [spare.buffer] : []);
            this.#waiting.push({resolve, reject});
        });
    }

    /**
     * @param {PlacedFile[]} files With none, it makes the sample.
     * @param {number} threads
     * @returns {Promise<Scene>}
     */
    async load(files, threads) {
        await this.call("start", this.#program, threads);
        for (let at = 0; at < files.length; at += FILES_AT_ONCE)
            await this.call("add", files.slice(at, at + FILES_AT_ONCE));
        return this.call("load");
    }

    /** @param {Error} reason What every call is rejected with from now on. */
    end(reason = new DOMException("cancelled", "AbortError")) {
        this.#ending ??= reason;
        this.#worker.terminate();
        for (const caller of this.#waiting.splice(0)) caller.reject(reason);
    }
}
