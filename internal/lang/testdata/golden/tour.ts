import type { T } from "t";
import { type U, V } from "u";
import fs = require("fs");
import Alias = N.M;
export enum Color { Red, Blue = f() }
export namespace N.M { export const x: readonly T[] | null = <T[]>y; }
declare module "m" { function g(a: string): void; }
export interface I<X extends U = V> extends J<X> { a?: string; m(x: X): x is T; [k: string]: V; (n: number): T }
type O = { a: typeof fs } ;
type F = ((a: T) => U) | keyof O | "x";
export function over(a: T): void;
export function over(this: U, a?: any) { return await get<V>(a! as T, b satisfies U); }
@Controller("x")
export abstract class C<X> extends B<X> implements I<X> {
  @Input() private readonly n: number = 1;
  constructor(@Inject(K) private s: ns.Service, plain: T) { super(); }
  @Get(":id") @Auth
  async find(@Param("id") id: string): Promise<T | undefined> {}
  abstract m(): void;
}
export = C;
