"""Serves a project's application, or a harness, on the sandbox's loopback.

Usage: serve.py FILE django [SETTINGS] | script | object NAME | factory NAME | harness
"""

from __future__ import annotations

import asyncio
import contextlib
import importlib.util
import inspect
import os
import pkgutil
import runpy
import sys
import threading
import types
from http import HTTPStatus
from pathlib import Path
from socketserver import ThreadingMixIn
from typing import Any, Callable, Dict, Iterable
from wsgiref.simple_server import WSGIServer, make_server

Message = Dict[str, Any]
Wsgi = Callable[[Message, Callable[..., Any]], Iterable[bytes]]

SESSION_PATH = "/.lingflow/session"


class Server(ThreadingMixIn, WSGIServer):
    daemon_threads = True


def module_name(file: Path) -> str:
    """Puts the file's import root on the path, and returns its name from there."""
    root = file.parent
    while (root / "__init__.py").exists():
        root = root.parent
    if root == file.parent and b"\nfrom ." in b"\n" + file.read_bytes():
        root = Path.cwd()  # a package without __init__.py
    sys.path[:0] = [str(root), str(Path.cwd())]
    return ".".join(part for part in file.relative_to(root).with_suffix("").parts if part != "__init__")


def django_application(settings_module: str) -> Wsgi:
    os.environ["DJANGO_SETTINGS_MODULE"] = settings_module
    settings = importlib.import_module("django.conf").settings
    settings.ALLOWED_HOSTS, settings.SECURE_SSL_REDIRECT = ["localhost"], False
    application: Wsgi = importlib.import_module("django.core.wsgi").get_wsgi_application()
    with contextlib.suppress(Exception):  # routes that need no database or account still work
        importlib.import_module("django.core.management").call_command("migrate", run_syncdb=True, verbosity=0)
        users = importlib.import_module("django.contrib.auth").get_user_model()
        user = users(**{users.USERNAME_FIELD: os.environ["LINGFLOW_USER"]})
        user.is_staff = user.is_superuser = True
        user.set_password(os.environ["LINGFLOW_PASSWORD"])
        user.save()
    return application


def prepare_flask(app: Any) -> None:
    """Makes the tables, as the project's own instructions would."""
    with contextlib.suppress(Exception), app.app_context():
        app.extensions["sqlalchemy"].create_all()
    for name in sorted(app.cli.commands, key=lambda name: "seed" in name):
        if name.startswith(("init", "create-db", "create_db", "seed")):
            with app.app_context():
                app.test_cli_runner().invoke(args=[name])


def with_sessions(app: Any) -> Wsgi:
    """Hands out a session with the keys that are asked for, as Flask's test client does."""

    def application(environ: Message, start_response: Callable[..., Any]) -> Iterable[bytes]:
        answer: Wsgi = app
        if environ["PATH_INFO"] == SESSION_PATH and app.secret_key:
            with app.request_context(environ) as context:
                answer = app.response_class(SESSION_PATH)
                context.session.update(context.request.get_json())
                app.session_interface.save_session(app, context.session, answer)
        return answer(environ, start_response)

    return application


def run_script(module: str) -> None:
    """Runs a module's own start-up code, and takes over where it starts Flask's or Uvicorn's server."""
    with contextlib.suppress(ImportError):
        importlib.import_module("flask").Flask.run = lambda app, *_, **__: serve(with_sessions(app))
    if importlib.util.find_spec("uvicorn") is None:
        uvicorn = sys.modules["uvicorn"] = types.ModuleType("uvicorn")
        vars(uvicorn)["run"] = lambda app, **_: serve(from_asgi(pkgutil.resolve_name(app) if isinstance(app, str) else app))
    runpy.run_module(module, run_name="__main__", alter_sys=True)


def call_factory(factory: Callable[..., Any]) -> Any:
    """Gives each parameter that has no default something plain, by its name."""
    required = [name for name, p in inspect.signature(factory).parameters.items() if p.default is p.empty and p.kind is p.POSITIONAL_OR_KEYWORD]
    return factory(*({} if "conf" in name else os.getcwd() if name.endswith(("dir", "root", "folder")) else os.path.abspath("lingflow.db") for name in required))


def from_asgi(app: Any) -> Wsgi:
    """Bridges to WSGI, so that the project need not have a server installed."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    state: Message = {}
    tasks: list[asyncio.Future[None]] = []

    async def converse(scope: Message, first: Message, is_last: Callable[[Message], bool]) -> list[Message]:
        inbox: asyncio.Queue[Message] = asyncio.Queue()
        inbox.put_nowait(first)
        sent: list[Message] = []
        answered = asyncio.Event()

        async def send(message: Message) -> None:
            sent.append(message)
            if is_last(message):
                answered.set()

        tasks.append(asyncio.ensure_future(app({"asgi": {"version": "3.0"}, **scope}, inbox.get, send)))
        tasks[-1].add_done_callback(lambda _: answered.set())
        await answered.wait()
        return sent

    startup = converse({"type": "lifespan", "state": state}, {"type": "lifespan.startup"}, lambda _: True)
    asyncio.run_coroutine_threadsafe(startup, loop).result()

    def application(environ: Message, start_response: Callable[..., Any]) -> Iterable[bytes]:
        body = read_body(environ)
        headers = {name[5:].lower().replace("_", "-"): value for name, value in environ.items() if name.startswith("HTTP_")}
        if body:
            headers.update({"content-type": environ["CONTENT_TYPE"], "content-length": str(len(body))})
        scope = {
            "type": "http", "http_version": "1.1", "scheme": "http", "method": environ["REQUEST_METHOD"], "root_path": "",
            "path": environ["PATH_INFO"], "query_string": environ["QUERY_STRING"].encode("latin-1"), "state": dict(state),
            "headers": [(name.encode(), value.encode("latin-1")) for name, value in headers.items()],
            "client": ("127.0.0.1", 1), "server": ("localhost", int(environ["SERVER_PORT"])),
        }
        exchange = converse(scope, {"type": "http.request", "body": body}, lambda m: "status" not in m and not m.get("more_body"))
        head, *parts = asyncio.run_coroutine_threadsafe(exchange, loop).result()
        start_response(f"{head['status']} {HTTPStatus(head['status']).phrase}", [(n.decode(), v.decode("latin-1")) for n, v in head.get("headers", [])])
        return [part.get("body", b"") for part in parts]

    return application


def read_body(environ: Message) -> bytes:
    return bytes(environ["wsgi.input"].read(int(environ.get("CONTENT_LENGTH") or 0)))


def from_harness(harness: Callable[[str], Any]) -> Wsgi:
    def application(environ: Message, start_response: Callable[..., Any]) -> Iterable[bytes]:
        result = harness(read_body(environ).decode())
        if inspect.iscoroutine(result):
            result = asyncio.run(result)
        start_response("200 OK", [("Content-Type", "text/html")])
        return [shown(result).encode(errors="replace")]

    return application


def shown(result: Any, depth: int = 3) -> str:
    """Spells out a result, be it text, a response or rows."""
    text = getattr(result, "text", result)
    if isinstance(text, (str, bytes, dict)) or depth == 0 or not isinstance(text, Iterable):
        return str(text)
    return " ".join(shown(item, depth - 1) for item in text)


def load(file: Path, kind: str, name: str = "") -> Wsgi:
    module = module_name(file)
    if kind == "django":
        return django_application(name or module)
    if kind == "script":
        sys.argv = [str(file)]
        run_script(module)
        sys.exit()
    app = getattr(importlib.import_module(module), name or kind)
    if kind == "harness":
        return from_harness(app)
    if kind == "factory":
        app = call_factory(app)
    if inspect.iscoroutinefunction(app.__call__):
        return from_asgi(app)
    if hasattr(app, "test_cli_runner"):
        prepare_flask(app)
        return with_sessions(app)
    application: Wsgi = app
    return application


def serve(application: Wsgi) -> None:
    make_server("127.0.0.1", int(os.environ["PORT"]), application, Server).serve_forever()


if __name__ == "__main__":
    serve(load(Path(sys.argv[1]).resolve(), *sys.argv[2:]))
