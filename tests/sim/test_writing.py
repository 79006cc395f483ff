import os
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest

from sim.core.errors import InputError
from sim.core.files import OWN_FILE, check_writable, opening_with, replacing, write_file

NOTE = opening_with("note", rb"note: ")
posix = pytest.mark.skipif(os.name != "posix", reason="needs links, pipes and modes")


@pytest.mark.parametrize("before", [None, "", "note: old"])
def test_a_new_file_an_empty_one_and_an_earlier_output_are_written(tmp_path, before):
    path = tmp_path / ("n" * 250)
    if before is not None:
        path.write_text(before)
    write_file(check_writable(path, NOTE), "note: ♥", NOTE)
    assert path.read_bytes() == "note: ♥".encode()
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("attempt", [check_writable, lambda path, kind: write_file(path, "note: new", kind)])
@pytest.mark.parametrize(
    ("name", "cause"), [("thesis", "not an earlier note"), (".", "is a folder"), ("no/note", "no folder")]
)
def test_anything_else_is_refused_and_left_alone(tmp_path, attempt, name, cause):
    (tmp_path / "thesis").write_text("mine")
    with pytest.raises(InputError, match=cause):
        attempt(tmp_path / name, NOTE)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_a_write_that_is_interrupted_leaves_the_earlier_file(tmp_path):
    def interrupted():
        with replacing(tmp_path / "note", NOTE) as stream:
            stream.write(b"note: ne")
            raise KeyboardInterrupt

    write_file(tmp_path / "note", "note: old", NOTE)
    with pytest.raises(KeyboardInterrupt):
        interrupted()
    assert [path.read_text() for path in tmp_path.iterdir()] == ["note: old"]


def test_threads_that_write_one_file_do_not_mix(tmp_path):
    texts = [f"note: {str(number) * 100_000}" for number in range(8)]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda text: write_file(tmp_path / "note", text, NOTE), texts))
    assert (tmp_path / "note").read_text() in texts


@posix
def test_a_link_stays_a_link_and_a_private_file_private(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.touch(0o600)
    link.symlink_to(real)
    write_file(link, "note: new", NOTE)
    assert link.is_symlink()
    assert (real.read_text(), stat.S_IMODE(real.stat().st_mode)) == ("note: new", 0o600)


@posix
def test_a_pipe_is_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(InputError, match="left as it is"):
        write_file(tmp_path / "pipe", "note: new", OWN_FILE)
    assert (tmp_path / "pipe").is_fifo()
