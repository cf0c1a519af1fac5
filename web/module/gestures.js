// Turns the mouse, touches and keys on a canvas into moves of the camera.

/** @import {Move} from "./types.js" */
/** @typedef {{x: number, y: number}} Point */

// As in larch's windows.
const NOTCH = 1.15, DRAG_NOTCHES = 20, KEY_STEP = 5 / 180;

/** @type {Record<string, [number, number] | undefined>} */
const ARROWS = {ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1]};
/** @type {Record<string, number | undefined>} */
const ZOOMS = {"+": 1, "=": 1, "PageUp": 1, "-": -1, "PageDown": -1};

/**
 * @param {HTMLCanvasElement} canvas
 * @param {(move: Move, x?: number, y?: number) => void} steer
 * @param {AbortSignal} signal Ends the listening.
 */
export function watchGestures(canvas, steer, signal) {
    /** @type {Map<number, Point>} */
    const pointers = new Map();

    /** @param {MouseEvent} event @returns {Point} */
    const pointOf = (event) => ({x: event.offsetX / canvas.clientHeight, y: event.offsetY / canvas.clientHeight});
    /** @param {Point} a @param {Point} b */
    const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

    canvas.addEventListener("pointerdown", (event) => {
        canvas.setPointerCapture(event.pointerId);
        pointers.set(event.pointerId, pointOf(event));
    }, {signal});

    for (const end of /** @type {const} */ (["pointerup", "pointercancel"]))
        canvas.addEventListener(end, (event) => pointers.delete(event.pointerId), {signal});

    canvas.addEventListener("pointermove", (event) => {
        const from = pointers.get(event.pointerId), to = pointOf(event);
        if (!from) return;
        pointers.set(event.pointerId, to);
        const x = to.x - from.x, y = to.y - from.y, other = [...pointers.values()].find((point) => point !== to);
        if (other) {
            steer("pan", x / 2, y / 2);
            steer("zoom", Math.log(distance(to, other) / distance(from, other)) / Math.log(NOTCH));
        } else if (event.buttons & 4 || event.shiftKey || event.ctrlKey) {
            steer("pan", x, y);
        } else if (event.buttons & 2) {
            steer("zoom", -y * DRAG_NOTCHES);
        } else {
            steer("orbit", x, y);
        }
    }, {signal});

    canvas.addEventListener("wheel", (event) => {
        event.preventDefault();
        // A touchpad's pinch comes as small turns with Ctrl.
        const perNotch = event.deltaMode !== WheelEvent.DOM_DELTA_PIXEL ? 3 : event.ctrlKey ? 15 : 100;
        steer("zoom", Math.max(-3, Math.min(3, -event.deltaY / perNotch)));
    }, {signal, passive: false});

    canvas.addEventListener("dblclick", (event) => steer("centre_on", pointOf(event).x, pointOf(event).y), {signal});
    canvas.addEventListener("contextmenu", (event) => event.preventDefault(), {signal});

    canvas.addEventListener("keydown", (event) => {
        if (event.ctrlKey || event.altKey || event.metaKey) return;
        const arrow = ARROWS[event.key], zoom = ZOOMS[event.key];
        if (arrow) steer(event.shiftKey ? "pan" : "orbit", arrow[0] * KEY_STEP, arrow[1] * KEY_STEP);
        else if (zoom) steer("zoom", zoom);
        else if (event.key === "Home" || event.key === " ") steer("go_home");
        else return;
        event.preventDefault();
    }, {signal});
}
