// The keys from one row to all others, or their roots.
import { panelKeys } from "./shared/panel-keys";

export function measure(norm: i32, panels: usize, count: i32, point: usize, cols: i32, keys: usize, root: bool): void {
  panelKeys(norm, panels, count, point, cols, keys);
  if (root) for (let at = keys; at < keys + <usize>count * 8; at += 16) v128.store(at, f64x2.sqrt(v128.load(at)));
}
