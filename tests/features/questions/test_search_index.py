"""The search index: what it holds, who can find it, and search by meaning."""

import asyncio
import json

import pytest
from huggingface_hub import try_to_load_from_cache
from sqlalchemy import func, select, text

from bot.access import MEMBERS, OPERATOR, PUBLIC
from bot.priorities import Priority
from bot.questions.query import ConversationState
from bot.services.questions.runner import Asker
from bot.services.sync.importer import no_progress
from bot.store.tables import embeddings, search_texts
from config.settings import Settings
from handlers.cli.json_output import answer_json
from tests.fakes.history import BORIS

MODEL = Settings.model_fields["search_model"].default


class ToyEmbedder:
    """Knows one thing: that laptops have batteries."""

    def __init__(self, model, *, download):
        pass

    def embed(self, words):
        return b"1" if "battery" in words or "laptop" in words else b"0"

    def similarities(self, words, vectors):
        return {key: 0.8 if vector == self.embed(words) == b"1" else 0.1 for key, vector in vectors.items()}


@pytest.fixture
def toy_model(monkeypatch):
    monkeypatch.setattr("bot.sources.embeddings.Embedder", ToyEmbedder)


@pytest.fixture
def core(history):
    repository = history()
    repository.commit("feat: add paging", at="2026-01-10T12:00Z")
    repository.commit("fix: excessive battery usage", by=BORIS, at="2026-02-10T12:00Z")
    repository.commit("docs: explain the zeppelin\n\nIt floats because of helium.", at="2026-03-10T12:00Z")
    return repository


async def track(services, repository, name="acme/core", **options):
    await services.tracking.sync_source(OPERATOR, str(repository.path), no_progress, name=name, **options)


async def ask(services, question, audience=MEMBERS):
    return answer_json((await services.questions.ask(question, ConversationState(), Asker(audience))).answer)


async def rows_in(services, table):
    async with services._database.reading() as connection:
        return await connection.scalar(select(func.count()).select_from(table))


async def test_a_new_commit_is_found_by_the_next_question(services, core):
    await track(services, core)
    assert not (await ask(services, "who added sorting?"))["answered"]
    sha = core.commit("feat: add sorting")
    await track(services, core)
    assert (await ask(services, "who added sorting?"))["shas"] == [sha]


async def test_indexing_gives_way_to_a_question_that_needs_the_index(services, core):
    await track(services, core)
    with services.priorities.running(Priority.REQUEST):
        indexing = asyncio.create_task(services.search.build_in_background())
        assert await rows_in(services, search_texts) == 0
        assert (await ask(services, "who added paging?"))["answered"]
        core.commit("feat: add sorting")
        await track(services, core)
    await indexing
    assert await rows_in(services, search_texts) == 4


async def test_indexing_gives_way_before_each_batch(services, core, monkeypatch):
    indexed = []

    async def give_way(priority):
        indexed.append(await rows_in(services, search_texts))

    await track(services, core)
    monkeypatch.setattr("bot.services.search._TEXTS_AT_ONCE", 1)
    monkeypatch.setattr(services.priorities, "give_way", give_way)
    await services.search.build_in_background()
    assert indexed == [0, 1, 2]


async def test_indexing_that_was_asked_for_does_not_wait_for_its_own_request(install, core, toy_model, monkeypatch):
    services, waits = await install(search_by_meaning=True), []

    async def give_way(priority):
        waits.append(priority)

    await track(services, core)
    monkeypatch.setattr(services.priorities, "give_way", give_way)
    await services.search.build()
    assert (waits, await rows_in(services, embeddings)) == ([], 3)


async def test_a_private_repository_is_not_searched_for_a_guest(services, core, history):
    await track(services, core, public=True)
    before = await ask(services, "who added the nightjar engine?", PUBLIC)
    (secret := history("secret")).commit("feat: add the nightjar engine")
    await track(services, secret, "acme/secret")
    assert (await ask(services, "who added the nightjar engine?"))["answered"]
    assert await ask(services, "who added the nightjar engine?", PUBLIC) == before


async def test_erasing_takes_a_persons_words_and_vectors_out_of_the_index(install, core, toy_model):
    services = await install(search_by_meaning=True)
    await track(services, core)
    await services.search.build()
    assert (await ask(services, "who fixed the battery usage?"))["people"] == ["Boris Okafor"]
    await services.privacy.erase(OPERATOR, "boris@acme.test")
    assert (await rows_in(services, search_texts), await rows_in(services, embeddings)) == (2, 2)
    assert not (await ask(services, "who fixed the battery usage?"))["answered"]
    async with services._database.reading() as connection:
        if connection.dialect.name == "sqlite":
            assert await connection.scalar(text("SELECT count(*) FROM search_index('batteri OR battery')")) == 0


@pytest.mark.parametrize("words", ['a" OR "b', "x' | 'y:*", "NEAR(paging usage)", "{title}: ^ & ! <->", "\\ % _"])
async def test_a_question_is_never_read_as_a_search_expression(services, core, words):
    await track(services, core)
    for question in (f"who added {words}?", f"who knows `{words}`?"):
        assert "zeppelin" not in (await ask(services, question))["text"]


async def test_a_match_by_meaning_is_offered_as_the_closest_and_is_never_counted(install, core, toy_model):
    services = await install(search_by_meaning=True)
    await track(services, core)
    question = "which change stopped laptops overheating?"
    assert not (await ask(services, question))["answered"]
    await services.search.build()
    answer = await ask(services, question)
    assert answer["text"].startswith("No commit says quite that. The closest I found: excessive battery usage")
    for other in ("who knows laptops?", "how many commits on laptops?"):
        assert not (await ask(services, other))["answered"]


async def test_the_server_indexes_in_the_background(serving, services, core, toy_model):
    await track(services, core)
    async with serving(search_by_meaning=True) as running, asyncio.timeout(20):
        while await rows_in(running, embeddings) < 3:
            pass
        assert (await ask(running, "which change stopped laptops overheating?"))["people"] == ["Boris Okafor"]


def test_without_its_model_index_says_what_to_set_and_words_still_work(run, core, monkeypatch, tmp_path):
    run("sync", core.path)
    assert "indexed by its words" in run("index").stderr
    monkeypatch.setenv("COMMITCARD_SEARCH_BY_MEANING", "1")
    monkeypatch.setenv("COMMITCARD_SEARCH_MODEL", str(tmp_path))
    assert "COMMITCARD_SEARCH_MODEL" in run("index", status=1).stderr
    assert "because of helium" in json.loads(run("ask", "why the zeppelin?", "--json").stdout)["text"]


@pytest.mark.skipif(not try_to_load_from_cache(MODEL, "onnx/model_quantized.onnx"), reason="`commitcard index` gets it")
def test_the_real_model_puts_a_paraphrase_nearest():
    from bot.sources.embeddings import Embedder

    embedder = Embedder(MODEL, download=False)
    titles = ["Add paging", "Fix excessive battery usage", "Explain the zeppelin"]
    near = embedder.similarities("it drains laptops", dict(enumerate(map(embedder.embed, titles))))
    assert max(near, key=near.get) == 1
