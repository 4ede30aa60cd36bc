"""A Go checksum database with one record. It signs with a key of the lab's own."""

import subprocess
from base64 import b64encode
from hashlib import sha256
from pathlib import Path

from codex_guide.lab.world.packages import GO_FILES, GO_MOD, GO_MODULE, VERSION
from codex_guide.lab.world.registries import GO_CHECKSUMS

ED25519 = b"\x01"
LEAF = b"\x00"
KEY_LENGTH = 32


def openssl(words: str, folder: Path) -> bytes:
    command = ["/usr/bin/openssl", *words.split()]
    return subprocess.run(command, cwd=folder, env={}, check=True, capture_output=True).stdout


def checksum_database(folder: Path) -> tuple[str, dict[str, bytes]]:
    """Return the value of `GOSUMDB` that trusts it, and its files. The key is left in `folder`."""
    release = f"{GO_MODULE} v{VERSION}"
    record = f"{release} {_hash(GO_FILES)}\n{release}/go.mod {_hash({'go.mod': GO_MOD})}\n"
    root = sha256(LEAF + record.encode()).digest()
    tree = f"go.sum database tree\n1\n{_base64(root)}\n"

    (folder / "tree").write_text(tree)
    openssl("genpkey -algorithm ed25519 -out tree.key", folder)
    signature = openssl("pkeyutl -sign -rawin -inkey tree.key -in tree", folder)
    key = ED25519 + openssl("pkey -in tree.key -pubout -outform DER", folder)[-KEY_LENGTH:]
    key_id = sha256(f"{GO_CHECKSUMS}\n".encode() + key).digest()[:4]

    signed = f"{tree}\n— {GO_CHECKSUMS} {_base64(key_id + signature)}\n"
    files = {
        f"lookup/{GO_MODULE}@v{VERSION}": f"0\n{record}\n{signed}".encode(),
        "tile/8/0/000.p/1": root,
    }
    return f"{GO_CHECKSUMS}+{key_id.hex()}+{_base64(key)}", files


def _hash(files: dict[str, str]) -> str:
    lines = (f"{sha256(files[path].encode()).hexdigest()}  {path}\n" for path in sorted(files))
    return "h1:" + _base64(sha256("".join(lines).encode()).digest())


def _base64(content: bytes) -> str:
    return b64encode(content).decode()
