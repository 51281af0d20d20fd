"""Installs and builds what rubble is compared with. What cannot be had is reported and left out."""
import functools
import shutil
import tarfile
from pathlib import Path

from programs import ROOT, WORK, Failure, call, install, say

JOLT_PACKAGE = "jolt-physics=5.5.0"
JOLT_PREFIX = WORK / "jolt-package"
CGAL_DATA = Path("/usr/share/doc/libcgal-dev/data.tar.gz")


def install_jolt() -> None:
    if (JOLT_PREFIX / "lib/cmake/Jolt").is_dir():
        return
    installer = next(filter(shutil.which, ("micromamba", "mamba", "conda")), None)
    if not installer:
        raise Failure("it comes from conda-forge, which needs micromamba, mamba or conda. To get "
                      "one, see https://conda-forge.org/download/")
    say(f"Installing {JOLT_PACKAGE} in {JOLT_PREFIX}")
    call(installer, "create", "-y", "-p", JOLT_PREFIX, "--override-channels", "-c", "conda-forge",
         JOLT_PACKAGE)


def install_bullet() -> None:
    if not install("bullet"):
        raise Failure("libbullet-dev cannot be installed")


@functools.cache
def runner(peer: str) -> Path | None:
    folder = WORK / peer
    try:
        {"jolt": install_jolt, "bullet": install_bullet}[peer]()
        say(f"Building the runner for {peer.title()}")
        call("cmake", "-S", ROOT / "bench/peers", "-B", folder, "-G", "Ninja", f"-DPEER={peer}",
             "-DCMAKE_BUILD_TYPE=Release", f"-DJolt_ROOT={JOLT_PREFIX}")
        call("cmake", "--build", folder)
    except Failure as failure:
        say(f"Going on without {peer.title()}: {failure}")
        return None
    return folder / "race"


def sample_mesh(name: str) -> Path | None:
    """From CGAL's sample data."""
    path = WORK / "meshes" / name
    if not path.exists():
        install("meshes")
        try:
            with tarfile.open(CGAL_DATA) as archive:
                member = archive.extractfile(f"data/meshes/{name}")
                assert member
                path.parent.mkdir(exist_ok=True)
                path.write_bytes(member.read())
        except (OSError, KeyError, tarfile.TarError) as error:
            say(f"Going on without {name}, which is in Debian's libcgal-demo: {error}")
            return None
    return path
