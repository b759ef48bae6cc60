import argparse
import sys

from pydfs._base.extras import require_extra
from pydfs._base.threads import thread_count
from pydfs._serve.models import Models
from pydfs.cli import _options


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError(f"{text!r} is not a port, from 0 to 65535")
    return int(text)


def add_arguments(cli: argparse.ArgumentParser) -> None:
    cli.add_argument(
        "-m",
        "--model",
        action="append",
        help="a model file or a language's code; repeat it for more (default: all shipped)",
    )
    cli.add_argument("--host", default="127.0.0.1", help="(default: %(default)s, this machine)")
    cli.add_argument(
        "--port", type=_port, default=8001, help="0 takes a free one (default: %(default)s)"
    )
    _options.add_threads(cli)


def run(options: argparse.Namespace) -> None:
    require_extra("serve", "the server")
    from pydfs._serve.app import build_app, listen, serve

    models = Models(options.model or ())
    app = build_app(models, thread_count(options.threads))
    with listen(options.host, options.port) as listener:
        host, port, *_ = listener.getsockname()
        address = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
        print(f"serving {', '.join(models.by_name)} at {address}", file=sys.stderr, flush=True)
        serve(app, listener)
