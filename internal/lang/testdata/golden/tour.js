#!/usr/bin/env node
import d, { a as b, c } from "./m";
import * as ns from "ns";
import "side";
export * from "x";
export * as y from "y";
export { b as e, c };
export { default as f } from "f";
export const { p, q: [, r = 1], s = 2, ...t } = require("z"), u = `a${b}\n`;
export default async function main({ id }, n = 1, ...rest) {
  for (var i = 0, j = 1; i !== j; i++, --j) continue;
  for (;;) break;
  for await (const v of g?.(1)?.[2]) delete v.x;
  for (k in o) l: do yield* x; while (x instanceof a.B);
  switch (x) { case 1: f(); default: throw new E; }
  try { await import("m"), sql`x ${y}`; } catch { } finally { x ??= /a+/gi; }
  if (a) return import.meta.url; else if (typeof b) ; else return (a, undefined);
}
class A extends mix(B) {
  static #n = 0;
  [key()] = 1;
  static { init(); }
  constructor() { super(); }
  get [Symbol.x]() { return { a, "b": 1, [c]: 2, m() {}, ...this.#n }; }
}
const C = x => <ui.Box on {...x} a="&amp;" b={f()}>hi {x}<br /></ui.Box>;
