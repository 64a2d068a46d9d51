"""Builds the shared library with Cargo and puts it in the wheel, or puts its sources in the sdist."""

import json
import os
import subprocess
import sysconfig
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

SOURCES = "Cargo.toml Cargo.lock build.rs cbindgen.toml src include models benches LICENSE-MIT LICENSE-APACHE"
NOTICES = ("LICEN[CS]E*", "HiGHS/LICENSE.txt", "HiGHS/THIRD_PARTY_NOTICES.md")


def cargo(crate: Path, *arguments: str) -> str:
    return subprocess.run(
        ["cargo", *arguments, "--locked"], cwd=crate, check=True, stdout=subprocess.PIPE
    ).stdout.decode()


class Hook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root, included = Path(self.root), build_data["force_include"]
        crate = root / "rust" if (root / "rust").is_dir() else root.parent.parent
        if self.target_name == "sdist":
            included.update({str(crate / name): f"rust/{name}" for name in SOURCES.split()})
            return
        features = ["--no-default-features"] if os.environ.get("SLIM") else []
        log = cargo(crate, "build", "--release", "--lib", *features, "--message-format=json-render-diagnostics")
        messages = map(json.loads, log.splitlines())
        built = next(m for m in messages if m.get("target", {}).get("name") == "treewright" and "filenames" in m)
        library = next(Path(name) for name in built["filenames"] if name.endswith((".so", ".dylib", ".dll")))
        included[str(library)] = f"treewright/_lib/{library.name}"
        included[str(crate / "include/treewright.h")] = "treewright/_lib/treewright.h"

        notices = {name: crate / name for name in ("LICENSE-MIT", "LICENSE-APACHE")} | {
            "MODEL.md": crate / "models/README.md"
        }
        for package in json.loads(cargo(crate, "metadata", "--format-version=1"))["packages"]:
            folder = Path(package["manifest_path"]).parent
            for path in (path for pattern in NOTICES if package["source"] for path in folder.glob(pattern)):
                notices[f"crates/{package['name']}-{package['version']}/{path.name}"] = path
        build_data["extra_metadata"].update({str(path): name for name, path in notices.items()})

        # The library needs no particular Python, only this platform.
        build_data["pure_python"] = False
        build_data["tag"] = "py3-none-" + sysconfig.get_platform().replace("-", "_").replace(".", "_")
