// The totals and the tree. What comes from a file reaches the document only as text.

/** @import {Viewer} from "./larch/larch.js" */
/** @import {Totals, TreeNode} from "./larch/types.js" */

const ROWS_AT_ONCE = 100;

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {...(Node | string)} contents
 */
export function make(tag, ...contents) {
    const made = document.createElement(tag);
    made.append(...contents);
    return made;
}

/** @param {number} count @param {string} thing */
export const counted = (count, thing) => `${count.toLocaleString("en")} ${thing}${count === 1 ? "" : "s"}`;

/** @param {HTMLElement} list @param {Totals} totals */
export function showTotals(list, {size, ...counts}) {
    const rows = Object.entries(counts).filter(([name, count]) => count || name === "triangles")
        .map(([name, count]) => [name[0].toUpperCase() + name.slice(1), count.toLocaleString("en")]);
    rows.push(["Size", size.map((side) => side.toLocaleString("en", {maximumSignificantDigits: 4})).join(" × ")]);
    list.replaceChildren(...rows.flatMap(([name, value]) => [make("dt", name), make("dd", value)]));
}

/** @param {Viewer} viewer @param {TreeNode} node @param {number[]} path */
function treeRow(viewer, node, path) {
    const note = node.triangles ? counted(node.triangles, "triangle") : node.name && node.kind;
    const label = [make("bdi", node.name || node.kind), make("small", note)];
    const mayBranch = node.children || node.kind === "proxy";
    if (!mayBranch) return Object.assign(make("li", ...label), {className: "leaf"});
    const children = make("ul"), branch = make("details", make("summary", ...label), children);
    // Asked for each time, since tiles come and go.
    branch.ontoggle = () => branch.open ? showBranch(viewer, children, path) : children.replaceChildren();
    branch.open = path.length < 3 && path.every((index) => !index);
    return make("li", branch);
}

/** @param {Viewer} viewer @param {HTMLElement} list @param {number[]} path */
export async function showBranch(viewer, list, path, first = 0) {
    const nodes = await viewer.nodes(path, first, ROWS_AT_ONCE + 1).catch(() => []); // Its scene has gone.
    const rows = nodes.slice(0, ROWS_AT_ONCE).map((node, index) => treeRow(viewer, node, [...path, first + index]));
    if (nodes.length > ROWS_AT_ONCE) {
        const more = make("button", "Show more");
        more.onclick = () => showBranch(viewer, list, path, first + ROWS_AT_ONCE);
        rows.push(make("li", more));
    }
    list.replaceChildren(...[...list.children].slice(0, first), ...rows);
    if (first && rows.length) Object.assign(rows[0], {tabIndex: -1}).focus(); // The button that had the focus is gone.
}
