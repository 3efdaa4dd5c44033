import type { VNode } from "preact";
import { formatCount } from "../../record/units.js";
import type { Heatmap } from "../document.js";
import { Frame } from "./frame.js";
import { scaleOf } from "./scale.js";

const SHADES = 8;

/** Shades go by the logarithm, so that a single slow line shows. All the cells of one shade are one path. */
export function HeatmapView(heatmap: Heatmap): VNode {
  const { x, y, xEdges, yEdges, counts } = heatmap;
  const across = scaleOf(x, xEdges, 7);
  const up = scaleOf({ range: [yEdges[0]!, yEdges.at(-1)!], ...y }, yEdges, 5);
  const most = counts.flat().reduce((largest, count) => Math.max(largest, count), 1);
  const [lefts, bottoms] = [xEdges.map(across.place), yEdges.map(up.place)];
  const paths = Array.from({ length: SHADES }, () => "");
  for (const [column, cells] of counts.entries()) {
    for (const [row, count] of cells.entries()) {
      if (count <= 0) continue;
      const shade = Math.floor((SHADES * Math.log(count)) / Math.log(most + 1));
      paths[shade] += `M${lefts[column]} ${bottoms[row]}H${lefts[column + 1]}V${bottoms[row + 1]}H${lefts[column]}`;
    }
  }
  return (
    <Frame
      {...heatmap}
      across={across}
      up={up}
      legend={
        <span class="shades">
          1{" "}
          {paths.map((_, shade) => (
            <i class={`h${shade}`} />
          ))}{" "}
          {formatCount(most)} lines
        </span>
      }
      drawing={paths.map((path, shade) => path && <path class={`cells h${shade}`} d={path} />)}
    />
  );
}
