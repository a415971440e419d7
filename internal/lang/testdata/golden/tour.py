"""Doc."""
import os.path, json as j
from ..models import User as U, Post
from . import *
@app.route("/x", methods=["GET"])
async def view(a, /, b: "list[U] | None" = 1, *args: int, c: Annotated[str, Depends(f)], **kw) -> Optional[x.Y]:
    'doc'
    a = b = f"x{a!r:{w}} {{\n" "y" f'{f"{c}"}'
    a, (b, *c) = x[1:, 2], y[::2], z["k"]
    n: int
    n += -1 if not a and 0 < b <= 9 else (w := await g(*a, k=1, **kw))
    async with open(p) as f, lock:
        ...
    with (a as b, c as (d, e)): del a, b[0]
    try:
        raise E("m") from e
    except* (A, b.B) as e: pass
    else: return
    finally: yield from x
    if a is not None: assert a, b"\x41"
    elif b not in c: global z
    else: print({k: v for k, v in d if k}, {"a": 1, **b}, lambda x=1: x, sum(i for i in r))
    # trailing
class A(B, metaclass=M):
    def __init__(self):
        match p, q:
            case [1, -2, *rest] | {"k": v, **o}: pass
            case P(x, y=_) as z if z: pass
            case a.B, None: pass
            case _: pass
type V[T] = list[T]
