"""The log parser, against what real git prints for generated commits."""

from tempfile import TemporaryDirectory

from hypothesis import given, settings
from hypothesis import strategies as st

from bot.sources.git.log import open_reader
from tests.fakes.history import History, code

TRICKY = st.sampled_from(["\n", "\t", ":", "\n:", "1\t2\t", "-", " => ", '"', "\\", "\x01", "é", "数", "a" * 40])
TEXT = st.lists(TRICKY | st.characters(codec="utf-8", exclude_characters="\0/."), max_size=6).map("".join)
COMMIT = st.tuples(TEXT, st.dictionaries(TEXT.filter(lambda path: 0 < len(path) < 100), st.integers(0, 4), max_size=3))


@settings(max_examples=30)
@given(st.lists(COMMIT, min_size=1, max_size=5))
async def test_any_messages_and_paths_come_back_as_they_were_written(commits):
    written = [
        (f"x{message}x", {f"{path}{index}": count for path, count in files.items()})
        for index, (message, files) in enumerate(commits)
    ]
    with TemporaryDirectory() as folder:
        repository = History(f"{folder}/generated")
        shas = repository.commits(
            [{"message": text, "files": {path: code(n) for path, n in files.items()}} for text, files in written]
        )
        async with open_reader(repository.path / "objects", shas[-1]) as reader:
            read = [commit async for batch in reader.commits(shas) for commit in batch]
    assert [commit.sha for commit in read] == shas
    assert [(c.message, {change.path: change.added for change in c.changes}) for c in read] == written
