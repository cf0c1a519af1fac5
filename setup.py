"""Has CMake build the Python package, with the library inside it."""
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from setuptools import Distribution, setup
from setuptools.command.build_py import build_py
from wheel.bdist_wheel import bdist_wheel

SOURCE = Path(__file__).resolve().parent


class BuildWithCMake(build_py):
    def run(self):
        with tempfile.TemporaryDirectory() as build:
            subprocess.run(["cmake", "-S", SOURCE, "-B", build, "-GNinja", "-DLARCH_PYTHON=ON",
                            "-DLARCH_EXAMPLES=OFF", "-DLARCH_INSTALL=OFF", f"-DPython3_EXECUTABLE={sys.executable}"],
                           check=True)
            subprocess.run(["cmake", "--build", build, "--target", "larch_python"], check=True)
            shutil.copytree(Path(build, "python/larch"), Path(self.build_lib, "larch"), dirs_exist_ok=True)


class PlatformDistribution(Distribution):
    def has_ext_modules(self):
        return True


class WheelForAnyPython(bdist_wheel):
    """The library suits one platform, but is not linked to Python."""

    def get_tag(self):
        return "py3", "none", super().get_tag()[2]


setup(version=re.search(r"project\(larch VERSION (\S+)", (SOURCE / "CMakeLists.txt").read_text())[1],
      distclass=PlatformDistribution, cmdclass={"build_py": BuildWithCMake, "bdist_wheel": WheelForAnyPython})
