"""Builds cmd/libparlab into the package. The rest of the set-up is in pyproject.toml."""

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.bdist_wheel import bdist_wheel
from setuptools.command.build_ext import build_ext
from setuptools.errors import ExecError

ROOT = (Path(__file__).parent / ".." / "..").resolve()


def version():
    """Returns the Go program's version, which the package shares."""
    source = ROOT / "internal" / "version" / "version.go"
    if not source.exists():
        raise SystemExit("parlab's Go sources are missing; install from a whole clone or a git URL")
    return re.search(r'const Number = "(.+)"', source.read_text(encoding="utf-8"))[1]


class BuildLibrary(build_ext):
    """Builds with Go. ctypes loads the result by its path, so one name serves every system."""

    def get_ext_filename(self, fullname):
        return str(Path(*fullname.split("."))) + ".so"

    def build_extension(self, ext):
        if shutil.which("go") is None:
            raise ExecError("building parlab needs Go and a C compiler; install them or a wheel")
        target = Path(self.get_ext_fullpath(ext.name))
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory() as scratch:  # Go writes a header beside the library
            built = Path(scratch, target.name)
            flags = ["-buildmode=c-shared", "-buildvcs=false", "-ldflags=-s -w"]
            subprocess.run(
                ["go", "build", *flags, "-o", built, "./cmd/libparlab"],
                cwd=ROOT,
                env={**os.environ, "CGO_ENABLED": "1"},
                check=True,
            )
            shutil.copy(built, target)


class AnyPythonWheel(bdist_wheel):
    """The library does not link to Python, so a wheel depends on the platform alone."""

    def get_tag(self):
        return "py3", "none", super().get_tag()[2]


setup(
    version=version(),
    ext_modules=[Extension("parlab.libparlab", sources=[])],
    cmdclass={"build_ext": BuildLibrary, "bdist_wheel": AnyPythonWheel},
)
