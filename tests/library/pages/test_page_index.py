"""A shard of the index holds nothing of its own, so a damaged one is rebuilt by whoever meets it."""

import pytest

from desktop_app.library import search
from tests.library.test_erasing import keep_page
from tests.support.research import ask, files_holding

pytestmark = pytest.mark.anyio
DAMAGES = {
    "lost": lambda path: path.unlink(),
    "empty": lambda path: path.write_bytes(b""),
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:5000]),
    "no database": lambda path: path.write_bytes(b"x" * 100 + path.read_bytes()[100:]),
    "overwritten": lambda path: path.write_bytes(path.read_bytes()[:4096].ljust(path.stat().st_size, b"x")),
}


@pytest.mark.parametrize("damage", DAMAGES.values(), ids=DAMAGES)
async def test_searching_saving_and_deleting_rebuild_it(research, home, damage):
    library, shard = research.library, home / "library.copies" / "index" / "0.db"
    (kept, turn), (deleted, other_turn) = await ask(research), await ask(research)
    await library.write(keep_page, turn, "Walrus tonnage")

    async def found(words):
        return [hit.summary.id for hit in await library.read(search.find, words)]

    damage(shard)
    assert await found("walrus") == [kept.id]
    damage(shard)
    await library.write(keep_page, other_turn, "qzxnarwhal")
    assert (await found("walrus"), await found("qzxnarwhal")) == ([kept.id], [deleted.id])
    damage(shard)
    assert await research.maintenance.erase([deleted.id])
    assert (await found("walrus"), files_holding(home, "qzxnarwhal")) == ([kept.id], [])
