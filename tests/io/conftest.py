import pytest
from helpers import run


@pytest.fixture
def parse(tmp_path):
    """Save the content and parse it. Gives the output, or the message if the status is not 0."""

    def parse(name, content, *flags, status=0):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        result = run("parse", tmp_path / name, *flags, status=status)
        return (result.stderr if status else result.stdout).decode()

    return parse
