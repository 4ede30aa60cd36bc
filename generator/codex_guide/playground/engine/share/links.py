"""A sheet as the fragment of an address, which a browser never sends to a server."""

import base64
import json
import re
import zlib
from functools import lru_cache

from codex_guide.playground.engine.sheet import InputError, Sheet, parse_sheet, sheet_data

PREFIX = "v1."
MAX_FRAGMENT_LENGTH = 32_000
MAX_CONTENT_BYTES = 250_000
# The fullest sheet has fewer lists and objects. Deep nesting would overflow the browser's stack.
_MAX_CONTAINERS = 200
_JSON_STRING = r'"(?:[^"\\]|\\.)*+"?'


def encode(sheet: Sheet) -> str:
    """Return a fragment that holds the whole sheet. A reader's must go through `sharing` first."""
    return _pack(json.dumps(sheet_data(sheet, whole=False), separators=(",", ":")).encode())


# A build asks for each of the guide's links in every language, and again at every reload.
@lru_cache(maxsize=4096)
def _pack(content: bytes) -> str:
    fragment = PREFIX + base64.urlsafe_b64encode(zlib.compress(content)).decode().rstrip("=")
    if len(content) > MAX_CONTENT_BYTES or len(fragment) > MAX_FRAGMENT_LENGTH:
        raise InputError("link-size")
    return fragment


def decode(fragment: str) -> Sheet:
    if len(fragment) > MAX_FRAGMENT_LENGTH:
        raise InputError("link-size")
    if not fragment.startswith(PREFIX):
        raise InputError("link")
    inflater = zlib.decompressobj()
    try:
        packed = base64.urlsafe_b64decode(fragment.removeprefix(PREFIX) + "==")
        content = inflater.decompress(packed, MAX_CONTENT_BYTES + 1)
        if len(content) > MAX_CONTENT_BYTES:
            raise InputError("link-size")
        text = content.decode()
        outline = re.sub(_JSON_STRING, "", text, flags=re.DOTALL)
        # Only a stream that reached its end has had its checksum compared.
        if not inflater.eof or outline.count("[") + outline.count("{") > _MAX_CONTAINERS:
            raise InputError("link")
        return parse_sheet(json.loads(text))
    except (ValueError, zlib.error):
        raise InputError("link") from None
