"""The files that are made once for each lab: an authority, system settings and the registries."""

import pickle
from pathlib import Path

from codex_guide.lab.inside.job import AUTHORITY
from codex_guide.lab.world import registries
from codex_guide.lab.world.checksums import checksum_database, openssl

# Each tool trusts the system's authorities, and gives up at once where it would wait and retry.
SETTINGS = {
    "/etc/npmrc": f"cafile={AUTHORITY}\nfetch-retries=0\nprefix=/usr/local\n",
    "/etc/pip.conf": "[global]\nretries = 0\nroot-user-action = ignore\n",
    "/etc/uv/uv.toml": "system-certs = true\n",
    "/etc/resolv.conf": "nameserver 127.0.0.1\n",
    # Cargo has no system file, but looks in each folder above the project.
    "/.cargo/config.toml": "[net]\nretry = 0\n",
}


def make_world(folder: Path) -> None:
    """Make the world's files in the folder that the jail sees at `LAB`."""
    certificate = openssl(
        "req -x509 -config /dev/null -subj /CN=lab -nodes -keyout authority.key -newkey ec "
        "-pkeyopt ec_paramgen_curve:P-256 -addext basicConstraints=critical,CA:true "
        "-addext keyUsage=keyCertSign -addext subjectKeyIdentifier=hash",
        folder,
    )
    go_key, database = checksum_database(folder)
    go = f"GOPROXY=https://{registries.GO_PROXY},direct\nGOSUMDB={go_key}\nGOTOOLCHAIN=auto\n"
    for path, text in {**SETTINGS, AUTHORITY: certificate.decode(), "/etc/go.env": go}.items():
        file = folder / "system" / path.lstrip("/")
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
    (folder / "registries.pickle").write_bytes(pickle.dumps(registries.pages(database), protocol=5))
