// The page's side of materials.py: draws a glTF model with three.js, which has +y up.
import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { HDRLoader } from "three/addons/loaders/HDRLoader.js";

const renderer = new THREE.WebGLRenderer({ antialias: false, preserveDrawingBuffer: true });
renderer.toneMapping = THREE.NeutralToneMapping;
const panorama = await new HDRLoader().loadAsync("/environment");
panorama.mapping = THREE.EquirectangularReflectionMapping;
const camera = new THREE.PerspectiveCamera();
const scene = new THREE.Scene();
scene.environment = panorama;

/**
 * @param {string} address
 * @param {{width: number, height: number, fov: number, radius: number}} lens
 */
async function open_model(address, { width, height, fov, radius }) {
    scene.clear().add((await new GLTFLoader().loadAsync(address)).scene);
    renderer.setSize(width, height);
    Object.assign(camera, { fov, aspect: width / height, near: radius / 4, far: 20 * radius });
    camera.updateProjectionMatrix();
}

/**
 * Draws a frame, and waits until it is finished.
 * @param {number[][]} sight The eye and the centre, with +z up.
 * @param {boolean} shown Whether the environment is the background.
 */
function draw(sight, shown) {
    const [eye, center] = sight.map(([x, y, z]) => new THREE.Vector3(x, z, -y));
    scene.background = shown ? panorama : null;
    camera.position.copy(eye);
    camera.lookAt(center);
    renderer.render(scene, camera);
    const gl = renderer.getContext();
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
}

/** @type {(sight: number[][]) => string} A PNG file, in base 64. */
const picture = (sight) => {
    draw(sight, true);
    return renderer.domElement.toDataURL().split(",")[1];
};

/** @type {(sights: number[][][], shown: boolean) => number} The mean of the frames. */
const milliseconds = (sights, shown) => {
    const start = performance.now();
    for (const sight of sights) draw(sight, shown);
    return (performance.now() - start) / sights.length;
};

Object.assign(window, { open_model, picture, milliseconds });
