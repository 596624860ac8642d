import { forceCollide, forceLink, forceManyBody, forceSimulation, forceX, forceY } from "d3-force";

/** @typedef {{id: string, text: string, superseded_by?: string}} Node */
/** @typedef {{id: string, source: string, target: string, type?: string, shared?: number}} Edge */
/** @typedef {{x: number, y: number}} Point */
/** @typedef {Map<string, Point>} Places */

/** The size of the box that each node is drawn as. */
export const BOX = { width: 132, height: 42 };
const LABEL = { width: 84, height: 20 };

const SETTLING_TICKS = 200;
/** Starts from which to choose, times nodes: small graphs get several tries, large ones one. */
const EFFORT = 160;

/**
 * Places the nodes at once, and the same way every time: a still graph is easier to read.
 * Of several starts, the one with the fewest crossed edges wins.
 * @param {Node[]} nodes
 * @param {Edge[]} edges
 * @param {number} aspect the width of the canvas over its height
 */
export function arrange(nodes, edges, aspect) {
  let best = settle(nodes, edges, aspect);
  const starts = Math.min(nodes.length, EFFORT / nodes.length - 1);
  let fewest = starts > 1 ? crossings(best, edges) : 0;
  for (let turn = 1; turn < starts && fewest; turn++) {
    const other = settle([...nodes.slice(turn), ...nodes.slice(0, turn)], edges, aspect);
    const crossed = crossings(other, edges);
    if (crossed < fewest) [best, fewest] = [other, crossed];
  }
  return best;
}

/** The edges, grouped by the two nodes that they join in either direction. @param {Edge[]} edges */
function bundles(edges) {
  /** @type {Map<string, Edge[]>} */
  const byEnds = new Map();
  for (const edge of edges) {
    const ends = [edge.source, edge.target].sort().join();
    byEnds.set(ends, [...(byEnds.get(ends) ?? []), edge]);
  }
  return [...byEnds.values()];
}

/** @param {Node[]} nodes @param {Edge[]} edges @param {number} aspect @returns {Places} */
function settle(nodes, edges, aspect) {
  /** @type {Array<{id: string} & import("d3-force").SimulationNodeDatum>} */
  const points = nodes.map(({ id }) => ({ id }));
  const pairs = bundles(edges).map(([{ source, target }, ...more]) => ({
    source,
    target,
    length: more.length ? 2 * BOX.width : BOX.width, // Several labels need more room.
  }));
  const links = forceLink(pairs)
    .id((/** @type {any} */ point) => point.id)
    .distance(({ length }) => length);
  // Boxes are wide, so the graph is laid out with round nodes, then flattened.
  const flattening = 0.62;
  const pull = aspect * flattening;
  const simulation = forceSimulation(points)
    .force("links", links)
    .force("apart", forceManyBody().strength(-700))
    .stop()
    .tick(SETTLING_TICKS / 2);
  // Nodes that cannot pass each other cannot untangle, so they get their size only now.
  simulation
    .force("boxes", forceCollide(BOX.width * 0.74))
    .force("across", forceX().strength(0.11 / pull))
    .force("down", forceY().strength(0.11 * pull))
    .alpha(0.5)
    .tick(SETTLING_TICKS);
  return new Map(points.map(({ id, x = 0, y = 0 }) => [id, { x, y: y * flattening }]));
}

/**
 * How often an edge crosses another, or passes behind a box and so seems to end there.
 * @param {Places} places
 * @param {Edge[]} edges
 */
function crossings(places, edges) {
  const lines = /** @type {Point[][]} */ (
    edges.map(({ source, target }) => [places.get(source), places.get(target)])
  );
  /** @param {Point[]} line @param {Point} point */
  const side = ([a, b], { x, y }) => (b.x - a.x) * (y - a.y) - (b.y - a.y) * (x - a.x);
  /** @param {Point[]} line @param {Point[]} other */
  const splits = (line, other) => side(line, other[0]) * side(line, other[1]) < 0;
  /** @param {Point} centre */
  const diagonals = ({ x, y }) =>
    [1, -1].map((slope) =>
      [0.5, -0.5].map((half) => ({ x: x + half * BOX.width, y: y + half * slope * BOX.height })),
    );
  return lines.flatMap((line) => {
    const boxes = [...places.values()].filter((place) => !line.includes(place));
    return [...lines, ...boxes.flatMap(diagonals)].filter(
      (other) => splits(line, other) && splits(other, line),
    );
  }).length;
}

/**
 * Each edge as an SVG path, with the place of its label. The edges of a bundle bow apart.
 * @param {Edge[]} edges
 * @param {(id: string) => Point} placeOf
 */
export function routes(edges, placeOf) {
  /** @param {Edge} edge @param {number} index @param {Edge[]} bundle */
  function route(edge, index, bundle) {
    const lane = index - (bundle.length - 1) / 2;
    const [one, other] = [bundle[0].source, bundle[0].target].map(placeOf);
    const angle = Math.atan2(other.y - one.y, other.x - one.x);
    const [right, down] = [-Math.sin(angle), Math.cos(angle)];
    // Far enough for a label to clear its neighbour, beside it or above it.
    const aside = lane * Math.min(LABEL.width / Math.abs(right), LABEL.height / Math.abs(down));
    /** @param {number} distance */
    const offMiddle = (distance) => ({
      x: (one.x + other.x) / 2 + right * distance,
      y: (one.y + other.y) / 2 + down * distance,
    });
    // A quadratic curve goes half way to its control point.
    const control = offMiddle(2 * aside);
    const [from, tip] = [placeOf(edge.source), edgeOfBox(control, placeOf(edge.target))];
    const path = `M${from.x} ${from.y}Q${control.x} ${control.y} ${tip.x} ${tip.y}`;
    return { edge, path, label: offMiddle(aside) };
  }
  return bundles(edges).flatMap((bundle) => bundle.map(route));
}

/** Where the line from `from` meets the box around `to`. @param {Point} from @param {Point} to */
function edgeOfBox(from, to) {
  const [across, down] = [from.x - to.x, from.y - to.y];
  const share = Math.min(BOX.width / 2 / Math.abs(across), BOX.height / 2 / Math.abs(down));
  return { x: to.x + across * share, y: to.y + down * share };
}

/**
 * The centre and scale that show every box.
 * @param {Point[]} points
 * @param {number} width
 * @param {number} height
 */
export function frame(points, width, height) {
  const xs = points.map(({ x }) => x);
  const ys = points.map(({ y }) => y);
  const [left, right, top, bottom] = [
    Math.min(...xs),
    Math.max(...xs),
    Math.min(...ys),
    Math.max(...ys),
  ];
  const scale = Math.min(
    1.15,
    width / (right - left + BOX.width + 32),
    height / (bottom - top + BOX.height + 96),
  );
  return { x: (left + right) / 2, y: (top + bottom) / 2, scale };
}
