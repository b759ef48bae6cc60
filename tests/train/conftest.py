import functools
import http.server
import io
import tarfile
import threading

import pytest
from helpers import invent_treebank


class Handler(http.server.SimpleHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        if self.server.cut_short:
            self.send_response(200)
            self.send_header("Content-Length", "1000")
            self.end_headers()
            self.wfile.write(b"\x1f\x8b")
        else:
            super().do_GET()

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(tmp_path):
    """A local mirror of Universal Dependencies. It has Invented-Small, which has no dev file."""

    def publish(name, files):
        path = tmp_path / f"site/UD_{name}/archive/refs/tags/r2.18.tar.gz"
        path.parent.mkdir(parents=True, exist_ok=True)
        with tarfile.open(path, "w:gz") as tar:
            for file, content in files.items():
                member = tarfile.TarInfo(f"UD_{name}-r2.18/{file}")
                member.size = len(content)
                tar.addfile(member, io.BytesIO(content))
        return path

    train = invent_treebank(tmp_path / "published", 200, 1).read_bytes()
    test = invent_treebank(tmp_path / "published", 20, 2).read_bytes()
    publish("Invented-Small", {"xx_small-ud-train.conllu": train, "xx_small-ud-test.conllu": test})
    handler = functools.partial(Handler, directory=tmp_path / "site")
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as site:
        site.asked, site.cut_short, site.publish = [], False, publish
        site.url = f"http://127.0.0.1:{site.server_port}"
        threading.Thread(target=site.serve_forever, args=(0.01,), daemon=True).start()
        yield site
        site.shutdown()
