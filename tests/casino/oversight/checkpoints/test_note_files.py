from casino.oversight.checkpoints import note_files
from casino.oversight.checkpoints.kept import read_kept
from casino.oversight.checkpoints.note_files import NoteFiles
from ledger.notes import Checkpoint, Signer


def note(size):
    return Signer("floor", bytes(32)).sign(Checkpoint("floor", size, bytes(32)).text)


def test_many_checkpoints_take_few_files_and_follow_those_of_an_earlier_release(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(note_files, "BYTES_A_FILE", 10_000)
    (tmp_path / "00000000").mkdir()
    (tmp_path / "00000000/000000000007.note").write_text(note(7))
    files = NoteFiles(tmp_path)
    assert files.last_size() == 7
    for size in range(8, 128):
        files.append(size, note(size))
        assert files.last_size() == size
    assert list(files) == [(size, note(size)) for size in range(7, 128)]
    _, _, last = sorted(tmp_path.glob("notes/*"))
    assert read_kept(last) == note(127)


def test_half_a_line_is_passed_over_and_then_replaced(tmp_path):
    files = NoteFiles(tmp_path)
    for size in (1, 2):
        files.append(size, note(size))
    [file] = tmp_path.glob("notes/*")
    file.write_bytes(file.read_bytes()[:-1])
    assert (files.last_size(), list(files), read_kept(file)) == (1, [(1, note(1))], note(1))
    files.append(3, note(3))
    assert list(files) == [(1, note(1)), (3, note(3))]
