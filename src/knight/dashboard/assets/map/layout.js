// Where each note sits: linked notes pull together, and all push apart.

import { forceLink, forceManyBody, forceSimulation, forceX, forceY } from "d3-force";

const FEW = 200;
const COOL = 0.02;

/**
 * Start a layout. The function that is returned works on it for a while, and says whether it is done.
 * @param {Dot[]} dots
 * @param {[Dot, Dot][]} links
 */
export function startLayout(dots, links) {
  const isSmall = dots.length < FEW;
  const simulation = forceSimulation(dots)
    .stop()
    .alphaDecay(isSmall ? 0.015 : 0.04)
    .force(
      "links",
      forceLink(links.map(([source, target]) => ({ source, target }))).distance(isSmall ? 55 : 30),
    )
    .force(
      "apart",
      forceManyBody()
        .strength(isSmall ? -170 : -45)
        .theta(isSmall ? 0.9 : 1.2),
    )
    .force("x", forceX().strength(0.08))
    .force("y", forceY().strength(0.1));
  return (/** @type {number} */ milliseconds) => {
    const end = performance.now() + milliseconds;
    while (simulation.alpha() > COOL && performance.now() < end) simulation.tick();
    return simulation.alpha() <= COOL;
  };
}
