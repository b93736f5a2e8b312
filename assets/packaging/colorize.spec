# PyInstaller's recipe for a folder that runs with no Python installed. See docs/install.md.
from importlib.util import find_spec

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

OURS = ["colorize_app", "colorize_core"]
# Each of these loads its modules by name, which PyInstaller cannot follow.
BY_NAME = [*OURS, "imagecodecs"]

analysis = Analysis(
    [find_spec("colorize_app.__main__").origin],
    hiddenimports=[module for package in BY_NAME for module in collect_submodules(package)],
    datas=[
        *(file for package in OURS for file in collect_data_files(package)),
        *copy_metadata("colorize"),
    ],
    # numba keys its cache on a kernel's source file, and the help reads docstrings from source.
    module_collection_mode=dict.fromkeys(OURS, "py"),
    hooksconfig={"matplotlib": {"backends": ["QtAgg", "Agg", "SVG"]}},
    excludes=["tkinter"],
)
program = EXE(PYZ(analysis.pure), analysis.scripts, exclude_binaries=True, name="colorize")
COLLECT(program, analysis.binaries, analysis.datas, name="colorize")
