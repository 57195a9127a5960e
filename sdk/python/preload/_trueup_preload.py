"""Points each HTTP library at trueup's proxy, when the agent imports it.

Each is turned aside below its redirects and cookies, so a response has its real address and each hop is captured.
"""

from __future__ import annotations

import contextlib
import importlib.util
import json
import os
import re
import sys
from typing import Any
from urllib.parse import quote, urlsplit

_CAPTURE = json.loads(os.environ["TRUEUP_CAPTURE"])
_PROXY = urlsplit(str(_CAPTURE["address"]))
_ORIGIN = f"http://{_PROXY.netloc}"


def _is_inside_tool() -> bool:
    sdk = sys.modules.get("trueup_agent")
    return sdk is not None and hasattr(sdk, "inside_tool") and bool(sdk.inside_tool.get())


def _routed_path(url: str) -> str:
    """The path to ask of the proxy. A request that is already on its way there is not wrapped again."""
    is_inside_tool = _is_inside_tool()
    scheme, host, rest = re.findall(r"^(\w+)://(?:[^/?]*@)?([^/?#]*)([^#]*)", url)[0]
    if host == _PROXY.netloc:
        return str(rest.replace(f"{_PROXY.path}/base/", f"{_PROXY.path}/tool/") if is_inside_tool else rest)
    if host.endswith(":443" if scheme == "https" else ":80"):
        host = host.rpartition(":")[0]
    return f"{_PROXY.path}/{'tool' if is_inside_tool else 'preload'}/{scheme}/{quote(host, safe='')}{rest}"


def _uncaptured(target: str) -> None:
    """Notes a connection that cannot go through the proxy, and refuses it unless this is a recording."""
    if _CAPTURE["isLive"] and _is_inside_tool():
        return
    # The run may be over, or this process may not write.
    with contextlib.suppress(OSError), open(os.path.join(_CAPTURE["folder"], "uncaptured.txt"), "a") as notes:
        notes.write(f"{target}\n")
    if not _CAPTURE["isLive"]:
        raise ConnectionRefusedError(f"trueup refused {target}, which a record cannot answer.")


def _is_tcp(connection: Any) -> bool:
    """Other subclasses that connect in their own way, such as Docker's, speak to a local socket."""
    return type(connection).connect.__module__.split(".")[0] in ("http", "urllib3", "botocore", "httplib2")


def _patch_http_client(module: Any) -> None:
    """urllib, and through urllib3 also requests and boto."""
    import socket

    putrequest = module.HTTPConnection.putrequest

    def routed(self: Any, method: str, url: str, *args: Any, **kwargs: Any) -> Any:
        if not _is_tcp(self):
            return putrequest(self, method, url, *args, **kwargs)
        if not re.match("https?://", url):
            host, port = (self._tunnel_host, self._tunnel_port) if self._tunnel_host else (self.host, self.port)
            host = f"[{host}]" if ":" in host and not host.startswith("[") else host
            url = f"{'https' if self.default_port == 443 else 'http'}://{host}:{port or self.default_port}{url or '/'}"

        def connect() -> None:
            timeout = self.timeout if isinstance(self.timeout, (int, float)) else socket.getdefaulttimeout()
            self.sock = self._trueup_socket = socket.create_connection((_PROXY.hostname, _PROXY.port or 0), timeout)
            self.sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

        if self.sock is not None and self.sock is not getattr(self, "_trueup_socket", None):
            self.sock.close()
            self.sock = None
        self.connect = connect
        return putrequest(self, method, _routed_path(url), *args, **kwargs)

    module.HTTPConnection.putrequest = routed


def _patch_urllib3(module: Any) -> None:
    """Its HTTPS pools connect before they send, which would reach the real host."""

    def only_name_the_host(pool: Any, connection: Any) -> None:
        connection._tunnel_host, connection._tunnel_port = pool.host, pool.port

    module.HTTPSConnectionPool._validate_conn = lambda pool, connection: None
    module.HTTPSConnectionPool._prepare_proxy = only_name_the_host


def _patch_httpx(module: Any) -> None:
    def patch(kind: Any, method: str, closer: str) -> None:
        send, close = getattr(kind, method), getattr(kind, closer)

        def routed(self: Any, request: Any) -> Any:
            if getattr(self._pool, "_uds", None) or request.url.scheme not in ("http", "https"):
                return send(self, request)
            # One for each transport, whose own may lead to the user's proxy, and which belongs to one event loop.
            if "_trueup_direct" not in vars(self):
                self._trueup_direct = kind(verify=False)
            url = _ORIGIN + _routed_path(str(request.url))
            parts = {"headers": request.headers, "stream": request.stream, "extensions": request.extensions}
            return send(self._trueup_direct, module.Request(request.method, url, **parts))

        async def routed_async(self: Any, request: Any) -> Any:
            return await routed(self, request)

        def closing(self: Any, *args: Any) -> Any:
            return close(vars(self).get("_trueup_direct", self))

        setattr(kind, method, routed_async if "async" in method else routed)
        setattr(kind, closer, closing)
        setattr(kind, "__aexit__" if "async" in method else "__exit__", closing)

    patch(module.HTTPTransport, "handle_request", "close")
    patch(module.AsyncHTTPTransport, "handle_async_request", "aclose")


def _patch_aiohttp(module: Any) -> None:
    initialise = module.ClientRequest.__init__

    def routed(self: Any, method: str, url: Any, **kwargs: Any) -> None:
        is_local_socket = isinstance(getattr(kwargs.get("session"), "connector", None), module.UnixConnector)
        is_upgrade = "upgrade" in {name.lower() for name in kwargs.get("headers") or ()}
        if is_upgrade and not is_local_socket:
            _uncaptured(str(url.origin()))
        if is_local_socket or is_upgrade or method == "CONNECT" or not kwargs.get("session"):
            initialise(self, method, url, **kwargs)
            return
        initialise(self, method, type(url)(_ORIGIN + _routed_path(str(url)), encoded=True), **{**kwargs, "proxy": None})
        self.original_url = url.with_query(self.url.query)

    module.ClientRequest.__init__ = routed


def _patch_vernier(module: Any) -> None:
    """Its decorator does nothing outside Vernier, so a replay would run the tools that it used to answer for."""
    import functools
    import inspect

    import trueup_agent

    # A call is known by the digest that Vernier's records hold. `ctx` is never stored.
    def call(args_digest: str, ctx: Any) -> Any:
        return ctx()

    async def call_async(args_digest: str, ctx: Any) -> Any:
        return await ctx()

    def tool(function: Any) -> Any:
        stub: Any = call_async if inspect.iscoroutinefunction(function) else call
        stubbed = trueup_agent.tool(name=function.__name__)(stub)

        @functools.wraps(function)
        def run(*args: Any, **kwargs: Any) -> Any:
            return stubbed(module.digest(module._jsonable_args(args, kwargs)), lambda: function(*args, **kwargs))

        return run

    module.tool = tool


_PATCHES = {
    "http.client": _patch_http_client,
    "urllib3.connectionpool": _patch_urllib3,
    "httpx": _patch_httpx,
    "httpx2": _patch_httpx,
    "aiohttp": _patch_aiohttp,
    "vernier.capture.tools": _patch_vernier,
}


class _PatchOnImport:
    def __init__(self) -> None:
        self._finding: set[str] = set()

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        if name not in _PATCHES or name in self._finding:
            return None
        self._finding.add(name)
        try:
            spec = importlib.util.find_spec(name)
        finally:
            self._finding.discard(name)
        if spec is not None and spec.loader is not None:
            spec.loader = _PatchingLoader(spec.loader)  # type: ignore[assignment]
        return spec


class _PatchingLoader:
    def __init__(self, loader: Any) -> None:
        self._loader = loader

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)

    def exec_module(self, module: Any) -> None:
        module.__loader__ = module.__spec__.loader = self._loader
        self._loader.exec_module(module)
        _PATCHES[module.__name__](module)


def install() -> None:
    # What these download on the way to starting the agent is not the agent's doing.
    words = [os.path.basename(word) for word in getattr(sys, "orig_argv", [])[1:3]]
    if any(re.fullmatch(r"pip[\d.]*|pipx|pipenv|poetry|pdm|hatch", word) for word in words):
        return
    for name in _PATCHES.keys() & sys.modules.keys():
        _PATCHES[name](sys.modules[name])
    sys.meta_path.insert(0, _PatchOnImport())
