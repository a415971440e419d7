package a.b;

import java.util.List;
import static java.lang.Math.*;

@Controller
public class Tour<T extends Bound> extends Base<T> implements a.I {
  private static final int A = 1, b[] = {2};
  static { init(); }
  { each(); }
  Tour() { this(1); }

  @GetMapping(value = "/x", produces = {"a"})
  public List<? extends T> get(@Param("id") final String id, int... rest) throws Failure {
    var text = """
        a\tb
          c""";
    Runnable r = new java.lang.Runnable() { public void run() { Tour.this.go(String::valueOf, Tour.class); } };
    for (int i = 0, j = 1; i < j; i++) continue;
    for (String s : new String[n()]) assert s != null : 'c';
    try (var in = open(); out) { x[0] += (int) -y; } catch (A | B e) { throw e; } finally { }
    synchronized (this) { if (o instanceof String s) ; else if (o instanceof P(int x, var y)) f(z -> z, (p, q) -> { }); }
    switch (k) { case 1: case 2: f(); break; default: }
    return switch (o) { case String s when s.isEmpty() -> new ArrayList<T>(); case null, default -> { yield null; } };
  }

  record P(int x, String... y) { P { check(x); } }
  enum E { A, B(1) { void m() {} }; E() {} }
  interface I { int N = 1; void m(); }
  @interface Note { String value() default "x"; }
}
