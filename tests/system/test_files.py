import pytest

from desktop_app.model.errors import AlreadyExists, QuotetrailError
from desktop_app.system.files import read_file, write_atomically


def test_a_file_is_replaced_only_when_asked(tmp_path):
    write_atomically(path := tmp_path / "memo.md", b"old", overwrite=False)
    with pytest.raises(AlreadyExists):
        write_atomically(path, b"new", overwrite=False)
    assert path.read_bytes() == b"old"
    write_atomically(path, b"new", overwrite=True)
    assert path.read_bytes() == b"new"


@pytest.mark.parametrize("name", ["folder", "missing/memo.md", "x" * 300], ids=lambda name: name[:20])
def test_a_path_that_will_not_do_is_named_and_nothing_is_left_behind(tmp_path, name):
    (tmp_path / "folder").mkdir()
    with pytest.raises(QuotetrailError, match="Could not write"):
        write_atomically(tmp_path / name, b"new", overwrite=True)
    with pytest.raises(QuotetrailError, match="Could not read"):
        read_file(tmp_path / name, limit=10)
    assert [path.name for path in tmp_path.iterdir()] == ["folder"]
