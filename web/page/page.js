// The site's page: a viewer, with buttons and panels around it.
import {Viewer} from "./larch/larch.js";
import {counted, make, showBranch, showTotals} from "./panels.js";

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

const canvas = /** @type {HTMLCanvasElement} */ (element("view"));
const clips = /** @type {HTMLSelectElement} */ (element("clips"));
const progress = /** @type {HTMLProgressElement} */ (element("progress"));

export const viewer = new Viewer(canvas, {background: [52, 60, 76]});
let savedName = "";
/** @type {Promise<unknown> | undefined} */
let latestTask;
/** @type {Set<string>} */
const warnings = new Set();

/** @param {string} text Empty for none. */
function showProblem(text) {
    element("alert").hidden = !text;
    element("problem").textContent = text;
}

/** Shows a task's progress, and then its failure. @param {string} label @param {Promise<unknown>} task */
async function follow(label, task, cancellable = true) {
    latestTask = task;
    showProblem("");
    element("task").textContent = label;
    progress.removeAttribute("value");
    element("cancel").hidden = !cancellable;
    element("busy").hidden = false;
    await task.catch((error) => error.name === "AbortError" || showProblem(error.message));
    if (latestTask === task) element("busy").hidden = true;
}

/** @param {Blob} blob @param {string} suffix */
function download(blob, suffix) {
    const link = Object.assign(make("a"), {href: URL.createObjectURL(blob), download: `${savedName}.${suffix}`});
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

function showWarningCount() {
    element("warning-count").textContent = String(warnings.size);
    element("warnings-section").classList.toggle("warned", warnings.size > 0);
}

viewer.on("progress", (share) => share > 0 && share < 1 ? progress.value = share : progress.removeAttribute("value"));
viewer.on("error", showProblem);

viewer.on("scene", ({inputs, failures, totals, clips: found}) => {
    const name = inputs.length > 3 ? counted(inputs.length, "model") : inputs.join(", ").replace(/^\.$/, "tiles");
    savedName = inputs.length > 1 ? "scene" : name.replace(/^.*\//, "").replace(/\.\w*$/, "") || "sample";
    element("name").textContent = name || "Sample";
    document.title = name ? `${name} – larch` : "larch";
    element("hint").hidden = Boolean(name);
    showProblem(failures.join("\n"));
    showTotals(element("totals"), totals);
    showBranch(viewer, element("tree"), []);
    warnings.clear();
    element("warnings").replaceChildren();
    showWarningCount();
    clips.replaceChildren(make("option", "No clip"));
    found.forEach((clip, number) => clips.append(make("option", clip.name || `Clip ${number}`)));
    clips.selectedIndex = 1 + found.findIndex((clip) => clip.playing);
    clips.hidden = !found.length;
    element("play").hidden = true;
    for (const id of ["save-png", "save-glb"]) element(id).removeAttribute("disabled");
});

viewer.on("warning", (warning) => {
    if (warnings.has(warning)) return;
    warnings.add(warning);
    element("warnings").append(make("li", warning));
    if (warnings.size === 1) element("warnings-section").setAttribute("open", ""); // It may explain what shows.
    showWarningCount();
});

viewer.on("frame", ({milliseconds, tilesPending, moves}) => {
    element("status").textContent = tilesPending ? `Loading ${counted(tilesPending, "tile")}`
        : `${Math.ceil(milliseconds)} ms, ${counted(viewer.threads, "thread")}`;
    if (moves) element("play").hidden = false;
    element("play").textContent = viewer.playing ? "Pause" : "Play";
});

for (const kind of ["files", "folder"]) {
    const chooser = /** @type {HTMLInputElement} */ (element(kind));
    element(`open-${kind}`).onclick = () => chooser.click();
    chooser.onchange = () => {
        if (chooser.files?.length) follow("Loading", viewer.open(chooser.files));
        chooser.value = ""; // So that the same file can be chosen again.
    };
}

document.addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.add("dropping");
});
document.addEventListener("dragleave", (event) => event.relatedTarget || document.body.classList.remove("dropping"));
document.addEventListener("drop", (event) => {
    event.preventDefault();
    document.body.classList.remove("dropping");
    if (event.dataTransfer) follow("Loading", viewer.open(event.dataTransfer));
});

element("save-png").onclick = () => follow("Drawing", viewer.savePng().then((png) => download(png, "png")), false);
element("save-glb").onclick = () => follow("Converting", viewer.saveGlb().then((glb) => download(glb, "glb")));
element("cancel").onclick = () => viewer.cancel();
element("dismiss").onclick = () => showProblem("");
element("home").onclick = () => viewer.goHome();
element("play").onclick = () => viewer.playing = !viewer.playing;
clips.onchange = () => viewer.playClip(clips.selectedIndex - 1).catch((error) => showProblem(error.message));

element("hint").textContent = "Drop a model, several, or a folder of tiles. Nothing is uploaded.";
follow("Starting", viewer.openSample(), false);
