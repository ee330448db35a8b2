import asyncio
import json

from hypothesis import given
from hypothesis import strategies as st

from roost.host.json_lines import Oversized, Stray, read_lines


def read(chunks, limit=1000):
    async def collect():
        stream = asyncio.StreamReader()

        async def feed():
            for chunk in chunks:
                stream.feed_data(chunk)
                await asyncio.sleep(0)
            stream.feed_eof()

        feeding = asyncio.create_task(feed())
        lines = [line async for line in read_lines(stream, limit)]
        await feeding
        return lines

    return asyncio.run(collect())


@given(
    st.lists(st.dictionaries(st.text(max_size=5), st.text(max_size=20), max_size=3)),
    st.integers(1, 40),
    st.sampled_from([b"\n", b"\r\n", b"\n\n"]),
)
def test_messages_survive_any_chunking_and_line_end(messages, size, ending):
    data = b"".join(json.dumps(message, ensure_ascii=False).encode() + ending for message in messages)
    assert read(data[at : at + size] for at in range(0, len(data), size)) == messages


@given(st.binary(max_size=200))
def test_no_bytes_cost_the_next_message(noise):
    assert read([noise, b'\n{"a":1}\n'], limit=50)[-1] == {"a": 1}


def test_a_line_at_the_limit_passes_and_one_byte_more_keeps_only_its_ends():
    line = b'{"a":"' + b"x" * 19_992 + b'"}'
    assert read([line + b"\n"], limit=20_000) == [{"a": "x" * 19_992}]
    skipped, after = read([line + b"\n{}\n"], limit=19_999)
    assert isinstance(skipped, Oversized)
    assert skipped.head.startswith(b'{"a"') and skipped.tail.endswith(b'"}\n')
    assert after == {}


def test_other_values_are_stray_and_half_an_emoji_is_replaced():
    assert read([b'[1]\n{"a":"cut \\ud83d"}']) == [Stray("[1]"), {"a": "cut ?"}]
