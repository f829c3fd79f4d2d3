/** Choosing the algorithm, the data and its columns. */
import type { Columns } from "../protocol.js";
import { fillGroups, find } from "./dom.js";
import type { Panel } from "./panel.js";
import type { State } from "./state.js";

export function dataPanel(state: State): Panel {
  const [algorithm, source] = ["algorithm", "source"].map((id) => find(id, HTMLSelectElement));
  algorithm.onchange = () => state.chooseAlgorithm(algorithm.value);
  source.onchange = () => state.chooseSource(source.value);
  const showColumns = columnMenus(state);
  let listed = "";

  return {
    follow() {
      const named = state.algorithms.map(({ name, family }) => ({ id: name, title: name, family }));
      if (algorithm.length === 0) fillGroups(algorithm, named, ({ family }) => family);
      const titles = state.sources.map(({ title }) => title).join();
      // Filling a menu again would disturb it if it were open while the steps play.
      if (titles !== listed) fillGroups(source, state.sources, ({ group }) => group);
      listed = titles;
      [algorithm.value, source.value] = [state.algorithm?.name ?? "", state.source.id];
    },
    show({ columns }, isNewest) {
      if (!isNewest) return;
      find("columns", HTMLElement).hidden = !columns || state.source.points !== undefined;
      if (columns) showColumns(columns);
    },
  };
}

function columnMenus(state: State): (columns: Columns) => void {
  const [target, x, y] = ["target", "x", "y"].map((id) => find(id, HTMLSelectElement));
  const [allColumns, prepare] = ["all-columns", "prepare"].map((id) => find(id, HTMLInputElement));
  let targets: (string | null)[] = [];
  target.onchange = () => state.chooseColumns({ target: targets[target.selectedIndex] });
  x.onchange = () => state.chooseColumns({ x: x.value, y: y.value });
  y.onchange = x.onchange;
  allColumns.onchange = () => state.chooseColumns({ allColumns: allColumns.checked });
  prepare.onchange = () => state.chooseColumns({ prepare: prepare.checked });

  const fill = (menu: HTMLSelectElement, names: readonly (string | null)[], chosen: string | null) =>
    menu.replaceChildren(...names.map((name) => new Option(name ?? "(nothing)", name ?? "", false, name === chosen)));
  let shown = "";
  return (columns) => {
    [allColumns.checked, prepare.checked] = [columns.allColumns, columns.prepare];
    if (shown === JSON.stringify(columns)) return;
    shown = JSON.stringify(columns);
    targets = columns.task ? [...columns.names] : [null, ...columns.names];
    find("target-name", HTMLElement).textContent = columns.task ? "Predict" : "Leave out";
    fill(target, targets, columns.target);
    for (const input of [x, y, allColumns]) input.disabled = columns.plottable.length === 0;
    fill(x, columns.plottable, columns.x);
    fill(y, columns.plottable, columns.y);
  };
}
