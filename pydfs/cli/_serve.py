import argparse
import math
import re
import sys

from pydfs._base.extras import require_extra
from pydfs._base.threads import thread_count
from pydfs._serve.models import Models
from pydfs.cli import _options


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError(f"{text!r} is not a port, from 0 to 65535")
    return int(text)


def _origin(text: str) -> str:
    """Return the origin as a browser writes it in the Origin header."""
    origin = re.sub(r"^(http://.*):80$|^(https://.*):443$", r"\1\2", text.lower().rstrip("/"))
    if not re.fullmatch(r"\*|[a-z][a-z0-9+.-]*://[^/*?#\s]+", origin):
        raise argparse.ArgumentTypeError(f"{text!r} is not an origin, such as https://example.org")
    return origin


def _host_name(text: str) -> str:
    if not re.fullmatch(r"\*|[\w.-]+", text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a host name, such as nlp.example.org")
    return text


def _seconds(text: str) -> float:
    try:
        seconds = float(text)
    except ValueError:
        seconds = math.nan
    if not 0 < seconds < math.inf:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number of seconds above 0")
    return seconds


def add_arguments(cli: argparse.ArgumentParser) -> None:
    cli.add_argument(
        "-m",
        "--model",
        action="append",
        help="Model file or language code to serve. Repeat the option for more models; the first "
        "takes the requests that name no model and fit no other (default: all shipped models).",
    )
    cli.add_argument(
        "--host",
        default="127.0.0.1",
        help="Address to listen on (default: %(default)s, which only this machine can reach).",
    )
    cli.add_argument(
        "--port",
        type=_port,
        default=8001,
        help="Port to listen on, or 0 for any free one (default: %(default)s).",
    )
    cli.add_argument(
        "--allow-origin",
        action="append",
        type=_origin,
        default=[],
        metavar="ORIGIN",
        help="Let the pages of this web site call the server, such as https://example.org, or "
        "'*' for any site. Repeat the option for more (default: only the server's own page).",
    )
    cli.add_argument(
        "--allow-host",
        action="append",
        type=_host_name,
        default=[],
        metavar="NAME",
        help="Answer requests addressed to this domain name, or '*' for any. Repeat the option "
        "for more. IP addresses and names without a dot, such as localhost, are always allowed.",
    )
    cli.add_argument(
        "--timeout",
        type=_seconds,
        default=15,
        metavar="SECONDS",
        help="Drop a request whose upload pauses for this long, or takes ten times as long in "
        "all (default: %(default)s).",
    )
    _options.add_lexicon(cli)
    _options.add_refine(cli)
    _options.add_threads(cli)


def run(options: argparse.Namespace) -> None:
    require_extra("serve", "the server")
    from pydfs._serve.app import build_app, listen, serve

    models = Models(options.model or (), options.lexicon or (), options.refine)
    hosts = [options.host, *options.allow_host]
    app = build_app(models, thread_count(options.threads), options.allow_origin, hosts)
    with listen(options.host, options.port) as listener:
        host, port, *_ = listener.getsockname()
        address = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
        print(f"serving {', '.join(models.by_name)} at {address}", file=sys.stderr, flush=True)
        serve(app, listener, options.timeout)
