from pydantic import TypeAdapter

from bot.reports.deferred import Deferred
from bot.writing.prose import Prose, code, prose


def test_the_work_is_done_once_and_only_when_it_is_read():
    answers = ["never read", "read"]
    deferred = Deferred(answers.pop)
    assert len(answers) == 2
    assert (deferred.get(), deferred.get(), answers) == ("read", "read", ["never read"])


def test_it_passes_through_a_shared_cache_as_its_value():
    codec, text = TypeAdapter(Deferred[Prose]), prose("fixed ", code("parse"))
    stored = codec.dump_json(Deferred(lambda: text))
    assert stored == TypeAdapter(Prose).dump_json(text)
    assert codec.validate_json(stored).get()[1].code
