// Runs larch, away from the page's thread, for one scene. It is a classic script, since Emscripten's is.
"use strict";

/** @type {import("./types.js").Exports} */
let larch;
/** @type {WebAssembly.Memory} */
let memory;
let scene = 0;
/** @type {Blob[]} */
const files = [];
/** @type {string[]} */
const failures = [];
/** @type {Blob} */
let saved;
let progressTime = 0;

const READ_AT_ONCE = 16 << 20;

// The memory grows, so a view of it does not last.
const heap = () => new Uint8Array(memory.buffer);

/** @param {number} address */
function textAt(address) {
    const bytes = heap();
    return new TextDecoder().decode(bytes.slice(address, bytes.indexOf(0, address)));
}

class Failure extends Error {}

/** Ends the command if the engine has given NULL or false. @param {number} result */
function checked(result) {
    if (!result) throw new Failure(failures.splice(0).join("\n") || "out of memory");
    return result;
}

/** @param {(number: number) => number} item Gives NULL past the last. */
function listed(item) {
    const items = [];
    for (let next; (next = item(items.length));) items.push(next);
    return items;
}

/** @type {import("./types.js").Host} */
const host = {
    read(number, address, size) {
        try {
            for (let at = 0; at < size; at += READ_AT_ONCE) {
                const part = new FileReaderSync().readAsArrayBuffer(files[number].slice(at, at + READ_AT_ONCE));
                heap().set(new Uint8Array(part), address + at);
            }
            return true;
        } catch {
            return false; // It has been changed or removed since it was chosen.
        }
    },
    progress(share) {
        if (performance.now() - progressTime < 50) return;
        progressTime = performance.now();
        postMessage({progress: share});
    },
    fail(message) { failures.push(textAt(message)); },
    keep(address, size) { saved = new Blob([heap().slice(address, address + size)], {type: "model/gltf-binary"}); },
};

/** @param {number} node @returns {import("./types.js").TreeNode} */
function describeNode(node) {
    const mesh = larch._lr_node_mesh(node);
    return {
        name: textAt(larch._lr_node_name(node)),
        kind: textAt(larch._lr_node_kind_name(larch._lr_node_kind_of(node))),
        children: larch._lr_child_count(node),
        triangles: mesh ? larch._lr_mesh_triangle_count(mesh) : undefined,
    };
}

/** @returns {import("./types.js").Totals} */
function measure() {
    const address = checked(larch._web_totals(scene));
    const [nodes, meshes, images, instances, vertices, triangles, lines, points, ...size] =
        new Float64Array(memory.buffer, address, 11);
    return {nodes, meshes, images, instances, vertices, triangles, lines, points, size};
}

/** @type {import("./types.js").Commands} */
const commands = {
    async start(program, threads) {
        importScripts(program.runtime);
        larch = await new Promise((resolve, reject) => createEngine({
            host,
            // A thread cannot start while this one is busy, so those that draw and those that page are made now.
            helpers: threads - 1 + Math.ceil(threads / 2),
            mainScriptUrlOrBlob: program.runtime,
            locateFile: () => program.helper ?? "",
            /** @param {WebAssembly.Imports} imports @param {(...made: object[]) => void} receive */
            instantiateWasm(imports, receive) {
                memory = /** @type {WebAssembly.Memory} */ (imports.env.memory);
                WebAssembly.instantiate(program.module, imports).then((made) => receive(made, program.module), reject);
                return {};
            },
        }).then(resolve, reject));
        checked(larch._web_start(threads));
    },

    add(placed) {
        for (const {path, file} of placed) {
            const bytes = new TextEncoder().encode(`${path}\0`), address = checked(larch._malloc(bytes.length));
            heap().set(bytes, address);
            checked(larch._web_add_file(address, file.size));
            files.push(file);
        }
    },

    load() {
        scene = checked(files.length ? larch._web_load_files() : larch._web_load_sample());
        return {
            inputs: listed(larch._web_input).map(textAt),
            totals: measure(),
            failures: failures.splice(0),
            clips: listed((number) => larch._web_clip(scene, number)).map((clip) => ({
                name: textAt(larch._lr_animation_name(clip)),
                seconds: larch._lr_animation_duration(clip),
                playing: Boolean(larch._lr_animation_is_playing(clip)),
            })),
        };
    },

    show(background) { checked(larch._web_show(scene, ...background.map((value) => value / 255))); },

    draw({width, height, samples, pixelScale, time, complete, spare}) {
        const start = performance.now();
        const address = checked(larch._web_draw(width, height, samples, pixelScale, time, Number(complete)));
        const size = 4 * width * height, pixels = spare?.length === size ? spare : new Uint8ClampedArray(size);
        pixels.set(new Uint8ClampedArray(memory.buffer, address, size));
        const tilesPending = larch._web_tiles_pending(), moves = !tilesPending && Boolean(larch._web_needs_frame());
        return {pixels, width, height, tilesPending, moves, milliseconds: performance.now() - start};
    },

    steer(move, x, y) { larch[`_web_${move}`](x, y); },

    look({eye, center}) { checked(larch._web_look(...eye, ...center)); },

    play(clip) { larch._web_play(scene, clip < 0 ? 0 : larch._web_clip(scene, clip)); },

    // Nodes go by their places, since paging may free them.
    nodes(path, first, count) {
        if (!path.length) return first || !count ? [] : [describeNode(scene)];
        const parent = path.slice(1).reduce((node, index) => larch._lr_child(node, index), scene);
        return listed((number) => number < count ? larch._lr_child(parent, first + number) : 0).map(describeNode);
    },

    saveGlb() {
        checked(larch._web_save_glb(scene));
        return saved;
    },
};

/** For an exception that has come through larch, and so left its state in doubt. @param {unknown} error */
function describeCrash(error) {
    const inputs = larch ? listed(larch._web_input).map(textAt) : [];
    const cause = error instanceof RangeError ? "too large or too deeply nested for this browser" : "larch has stopped";
    return `${inputs.length === 1 ? `${inputs[0]}: ` : ""}${cause} (${error})`;
}

addEventListener("message", async (/** @type {MessageEvent<[keyof typeof commands, ...unknown[]]>} */ event) => {
    const [name, ...values] = event.data;
    /** @type {import("./types.js").Reply} */
    const reply = {warnings: []};
    try {
        reply.value = await Reflect.apply(commands[name], null, values);
    } catch (error) {
        if (!(error instanceof Failure)) return postMessage({crash: describeCrash(error)});
        reply.failure = error.message;
    }
    for (let warning; (warning = larch._web_take_warning());) reply.warnings?.push(textAt(warning));
    const pixels = /** @type {{pixels?: Uint8ClampedArray} | undefined} */ (reply.value)?.pixels;
    postMessage(reply, {transfer: pixels ? [pixels.buffer] : []});
});
