/** The algorithm's summary, and a control for each of its options. */
import { givenTo, type Variant, variantFor } from "../algorithms.js";
import type { Control, Task, Value, Values } from "../controls.js";
import { originOf } from "../data/sources.js";
import { create, find } from "./dom.js";
import type { Panel } from "./panel.js";
import type { State } from "./state.js";

interface Widget {
  readonly input: HTMLElement;
  readonly output?: Element;
  display(value: Value): void;
}

export function optionsPanel(state: State): Panel {
  let variant: Variant | undefined;
  let task: Task | undefined;
  let suggested: Values = {};
  let widgets: Widget[] = [];

  function build({ summary, controls }: Variant): void {
    widgets = controls.map((control) =>
      WIDGETS[control.widget](control, (value) => state.setValue(control.name, value)),
    );
    const rows = controls.map((control, at) => optionRow(control, widgets[at]));
    const folded = rows.filter((_, at) => controls[at].isFolded);
    find("idea", HTMLElement).textContent = summary;
    find("options", HTMLElement).replaceChildren(...rows.filter((row) => !folded.includes(row)));
    find("folded", HTMLElement).replaceChildren(...folded);
    find("more", HTMLElement).hidden = folded.length === 0;
    suggested = {};
  }

  function follow(): void {
    const wanted = variantFor(state.algorithm, task);
    if (variant !== wanted) build(wanted);
    variant = wanted;
    const values = { ...suggested, ...givenTo(variant, state.scene.values, originOf(state.source)) };
    for (const [at, control] of variant.controls.entries())
      widgets[at].display(control.name in values ? values[control.name] : control.default);
  }

  return {
    follow,
    show(reply, isNewest) {
      task = isNewest ? reply.columns?.task : task;
      follow();
      suggested = reply.suggested ?? {};
      follow();
    },
  };
}

function optionRow({ name, hint, widget }: Control, { input, output }: Widget): HTMLElement {
  input.id = `option-${name}`;
  input.setAttribute("aria-describedby", `hint-${name}`);
  const [label, small] = [create("label", { htmlFor: input.id }, name), create("small", { id: `hint-${name}` }, hint)];
  const parts = widget === "switch" ? [input, small] : [output ?? "", small, input];
  return create("div", { className: "option" }, label, ...parts);
}

const textOf = (value: Value) => String(value ?? "not set");

const WIDGETS: Record<Control["widget"], (control: Control, set: (value: Value) => void) => Widget> = {
  slider({ stops }, set) {
    const input = create("input", { type: "range", max: `${stops.length - 1}` });
    const output = create("output", { ariaHidden: "true" });
    input.oninput = () => set(stops[input.valueAsNumber]);
    const display = (value: Value) => {
      // A suggested number may lie between two stops.
      const isReached = (stop: Value) => typeof stop === "number" && typeof value === "number" && stop > value;
      input.valueAsNumber = stops.findIndex((stop) => stop === value || isReached(stop));
      output.value = textOf(value);
      input.ariaValueText = output.value;
    };
    return { input, output, display };
  },
  menu({ stops }, set) {
    const input = create("select", {}, ...stops.map((stop) => new Option(textOf(stop))));
    input.onchange = () => set(stops[input.selectedIndex]);
    return { input, display: (value) => Object.assign(input, { selectedIndex: stops.indexOf(value) }) };
  },
  switch(_, set) {
    const input = create("input", { type: "checkbox" });
    input.onchange = () => set(input.checked);
    return { input, display: (value) => Object.assign(input, { checked: value === true }) };
  },
};
