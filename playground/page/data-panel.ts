/** Choosing the algorithm and the data. */
import { fillGroups, find } from "./dom.js";
import type { Panel } from "./panel.js";
import type { State } from "./state.js";

export function dataPanel(state: State): Panel {
  const [algorithm, source] = ["algorithm", "source"].map((id) => find(id, HTMLSelectElement));
  algorithm.onchange = () => state.chooseAlgorithm(algorithm.value);
  source.onchange = () => state.chooseSource(source.value);
  let listed = "";

  return {
    follow() {
      const named = state.algorithms.map(({ name, family }) => ({ id: name, title: name, family }));
      if (algorithm.length === 0) fillGroups(algorithm, named, ({ family }) => family);
      const titles = state.sources.map(({ title }) => title).join();
      // Filling a menu again would disturb it if it were open while the steps play.
      if (titles !== listed) fillGroups(source, state.sources, ({ group }) => group);
      listed = titles;
      [algorithm.value, source.value] = [state.algorithm.name, state.source.id];
    },
  };
}
