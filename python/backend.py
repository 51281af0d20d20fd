"""What pip calls to build the wheel (PEP 517). All that it needs comes from the system, like the
C++ libraries, so it works without a package index.

`--config-settings prebuilt=build/release` packs that build's module, and compiles nothing.
"""
import base64
import hashlib
import os
import re
import subprocess
import sys
import sysconfig
import tarfile
import tomllib
import zipfile
from io import BytesIO
from pathlib import Path
from typing import Any

PROJECT = tomllib.loads(Path("pyproject.toml").read_text())["project"]
VERSION = re.findall(r"project\(rubble VERSION (\S+)", Path("CMakeLists.txt").read_text())[0]
STEM = f"rubble-{VERSION}"


def metadata() -> bytes:
    lines = ["Metadata-Version: 2.1", "Name: rubble", f"Version: {VERSION}",
             f"Summary: {PROJECT['description']}", f"License: {PROJECT['license']}",
             f"Requires-Python: {PROJECT['requires-python']}",
             "Description-Content-Type: text/markdown"]
    lines += [f"Requires-Dist: {name}" for name in PROJECT["dependencies"]]
    for extra, names in PROJECT["optional-dependencies"].items():
        lines += [f"Provides-Extra: {extra}"]
        lines += [f'Requires-Dist: {name}; extra == "{extra}"' for name in names]
    return "\n".join(lines + ["", ""]).encode() + Path(PROJECT["readme"]).read_bytes()


def native_module(prebuilt: str | None) -> tuple[str, bytes]:
    name = "_native" + sysconfig.get_config_var("EXT_SUFFIX")
    if prebuilt:
        return name, Path(prebuilt, "python", name).read_bytes()
    # A file that uses CGAL takes 2 GB to compile.
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    jobs = os.environ.get("RUBBLE_JOBS") or max(1, min(os.cpu_count() or 1, memory >> 31))
    build = f"build/wheel-{sys.implementation.cache_tag}"
    subprocess.run(["cmake", "-B", build, "-DCMAKE_BUILD_TYPE=Release", "-DRUBBLE_TESTS=OFF",
                    "-DRUBBLE_PYTHON=ON", f"-DPython_EXECUTABLE={sys.executable}"], check=True)
    subprocess.run(["cmake", "--build", build, "--target", "rubble_python", "--parallel",
                    str(jobs)], check=True)
    return native_module(build)


def record_line(name: str, data: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
    return f"{name},sha256={digest},{len(data)}\n"


def prepare_metadata_for_build_wheel(metadata_directory: str,
                                     config_settings: dict[str, Any] | None = None) -> str:
    info = Path(metadata_directory, f"{STEM}.dist-info")
    info.mkdir()
    (info / "METADATA").write_bytes(metadata())
    return info.name


def build_wheel(wheel_directory: str, config_settings: dict[str, Any] | None = None,
                metadata_directory: str | None = None) -> str:
    python = f"cp{sys.version_info.major}{sys.version_info.minor}"
    tag = f"{python}-{python}{sys.abiflags}-{re.sub('[-.]', '_', sysconfig.get_platform())}"
    module, code = native_module((config_settings or {}).get("prebuilt"))
    scripts = "".join(f"{name} = {target}\n" for name, target in PROJECT["scripts"].items())
    info = f"{STEM}.dist-info"
    files = {path.relative_to("python").as_posix(): path.read_bytes()
             for path in sorted(Path("python/rubble").rglob("*"))
             if path.suffix in (".py", ".pyi", ".typed")}
    files |= {
        f"rubble/{module}": code,
        f"{info}/METADATA": metadata(),
        f"{info}/LICENSE": Path("LICENSE").read_bytes(),
        f"{info}/WHEEL": f"Wheel-Version: 1.0\nRoot-Is-Purelib: false\nTag: {tag}\n".encode(),
        f"{info}/entry_points.txt": f"[console_scripts]\n{scripts}".encode()}
    record = "".join(record_line(*file) for file in files.items()) + f"{info}/RECORD,,\n"
    wheel = f"{STEM}-{tag}.whl"
    with zipfile.ZipFile(Path(wheel_directory, wheel), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in {**files, f"{info}/RECORD": record.encode()}.items():
            archive.writestr(name, data)
    return wheel


def build_sdist(sdist_directory: str, config_settings: dict[str, Any] | None = None) -> str:
    names = subprocess.check_output(["git", "ls-files", "-z"], text=True).split("\0")[:-1]
    with tarfile.open(Path(sdist_directory, f"{STEM}.tar.gz"), "w:gz") as archive:
        for name in names:
            archive.add(name, f"{STEM}/{name}")
        info = tarfile.TarInfo(f"{STEM}/PKG-INFO")
        info.size = len(metadata())
        archive.addfile(info, BytesIO(metadata()))
    return f"{STEM}.tar.gz"
