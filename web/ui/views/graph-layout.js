import { forceCollide, forceLink, forceManyBody, forceSimulation, forceX, forceY } from "d3-force";

/** @typedef {{id: string, text: string}} Node */
/** @typedef {{id: string, source: string, target: string, type: string}} Edge */
/** @typedef {{x: number, y: number}} Point */

const SETTLING_TICKS = 300;

/**
 * Places the nodes, at once and the same way every time: a graph that holds still is easier to read.
 * @param {Node[]} nodes
 * @param {Edge[]} edges
 * @param {number} aspect the width of the canvas over its height
 * @returns {Map<string, Point>}
 */
export function arrange(nodes, edges, aspect) {
  /** @type {Array<{id: string} & import("d3-force").SimulationNodeDatum>} */
  const points = nodes.map(({ id }) => ({ id }));
  const links = edges.map(({ source, target }) => ({ source, target }));
  forceSimulation(points)
    .force(
      "links",
      forceLink(links)
        .id((/** @type {any} */ point) => point.id)
        .distance(125),
    )
    .force("apart", forceManyBody().strength(-620))
    .force("labels", forceCollide(62))
    .force("across", forceX().strength(0.085 / aspect))
    .force("down", forceY().strength(0.085 * aspect))
    .stop()
    .tick(SETTLING_TICKS);
  return new Map(points.map(({ id, x = 0, y = 0 }) => [id, { x, y }]));
}

/**
 * The centre and scale that show every point with room for its label.
 * @param {Point[]} points
 * @param {number} width
 * @param {number} height
 */
export function frame(points, width, height) {
  const xs = points.map(({ x }) => x);
  const ys = points.map(({ y }) => y);
  const [left, right] = [Math.min(...xs) - 75, Math.max(...xs) + 75];
  const [top, bottom] = [Math.min(...ys) - 35, Math.max(...ys) + 60];
  const scale = Math.min(1.15, width / (right - left), height / (bottom - top));
  return { x: (left + right) / 2, y: (top + bottom) / 2, scale };
}
