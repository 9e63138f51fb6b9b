import asyncio
import zlib

import pytest

from desktop_app.evidence.download import Downloader, DownloadPolicy

PAGE = b"<p>Sales of pumps rose 14% in the spring quarter."
STUB = b'<meta http-equiv="refresh" content="%d; URL=\'new\'"><p>This page has moved.'
REPLIES = {
    b"/new": (b"identity", PAGE),
    b"/stub": (b"identity", STUB % 0),
    b"/slow": (b"identity", STUB % 600),
    b"/raw": (b"deflate", zlib.compress(PAGE, wbits=-15)),
    b"/zlib": (b"deflate", zlib.compress(PAGE)),
}


async def answer(reader, writer):
    encoding, body = REPLIES[(await reader.readuntil(b"\r\n\r\n")).split()[1]]
    writer.write(
        b"HTTP/1.0 200 OK\r\nContent-Type: text/html\r\nContent-Encoding: %s\r\n\r\n" % encoding + body
    )
    writer.close()


@pytest.mark.parametrize(
    ("path", "final", "body"),
    [("stub", "new", PAGE), ("slow", "slow", STUB % 600), ("raw", "raw", PAGE), ("zlib", "zlib", PAGE)],
)
def test_stubs_are_followed_and_either_deflate_is_unpacked(path, final, body):
    assert asyncio.run(get(path)) == (f"/{final}", body)


async def get(path):
    async with await asyncio.start_server(answer, "127.0.0.1", 0) as server:
        site = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        download = await Downloader(DownloadPolicy(trusted_hosts=("127.0.0.1",))).get(f"{site}/{path}")
    return download.final_url.removeprefix(site), download.file.body
