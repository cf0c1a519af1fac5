"""Installs larch, moves it, and uses each part from outside the checkout."""
import re
import shlex
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent
STRICT = ["-Wall", "-Wextra", "-Werror", "-pedantic"]


@pytest.fixture(scope="module")
def prefix(build, tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    subprocess.run(["cmake", "--install", build, "--prefix", folder / "first"], check=True)
    return (folder / "first").rename(folder / "moved")


@pytest.fixture(scope="module")
def libraries(prefix):
    return next(prefix.glob("lib*/**/liblarch.so")).parent


@pytest.fixture
def options(run, prefix):
    """Each command's long options, from its help."""
    larch = prefix / "bin/larch"
    commands = re.findall(r"^  (\w+) ", run(larch, "--help"), re.M)
    assert "render" in commands
    return {name: re.findall(r"^  (?:-\w, )?(--[\w-]+)", run(larch, name, "--help"), re.M) for name in commands}


def test_the_shared_library_exports_the_public_functions_alone(run, prefix, libraries):
    headers = "".join(path.read_text() for path in prefix.glob("include/larch/*.h"))
    declared = set(re.findall(r"^LR_API .*?\b(lr_\w+)\)?\(", headers, re.M))
    assert set(run("nm", "-D", "--defined-only", "-j", libraries / "liblarch.so").split()) == declared


def test_the_static_library_has_only_names_of_its_own(run, libraries):
    names = run("nm", "-g", "--defined-only", "--quiet", "-j", libraries / "liblarch.a").split()
    assert "lr_load" in names
    assert [name for name in names if not name.startswith("lr_")] == []


@pytest.mark.parametrize("language", [["cc", "-xc", "-std=c11"], ["c++", "-xc++", "-std=c++11"]])
def test_each_header_compiles_alone(run, prefix, language):
    for header in prefix.glob("include/larch/*.h"):
        run(*language, *STRICT, "-fsyntax-only", "-include", header, "/dev/null")


def test_one_header_includes_the_rest(run, prefix):
    included = run("cc", "-MM", prefix / "include/larch/larch.h")
    assert [path for path in prefix.glob("include/larch/*.h") if str(path) not in included] == []
    assert not (prefix / "include/larch/private").exists()


@pytest.mark.parametrize("compiler", ["cc", "c++"])
def test_pkg_config(run, libraries, compiler):
    flags = run("pkg-config", "--cflags", "--libs", "larch", PKG_CONFIG_PATH=libraries / "pkgconfig")
    run(compiler, *STRICT, HERE / "render.c", *shlex.split(flags))
    assert run("./a.out", LD_LIBRARY_PATH=libraries) == "drawn\n"


def test_pkg_config_links_statically(run, libraries):
    flags = run("pkg-config", "--cflags", "--libs", "--static", "larch", PKG_CONFIG_PATH=libraries / "pkgconfig")
    run("cc", HERE / "render.c", *shlex.split(flags.replace("-llarch", "-l:liblarch.a")))
    assert run("./a.out") == "drawn\n"


def test_a_program_has_panels_of_its_own(run, prefix, libraries):
    if not (libraries / "liblarch-imgui.a").exists():
        pytest.skip("LARCH_IMGUI is off")
    run("cmake", "-S", HERE / "imgui", "-B", ".", "-GNinja", f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", ".")
    run("./panel", "-o", "out.png", "--size", "64x48")
    assert "64 x 48" in run("file", "out.png")


def test_find_package(run, prefix):
    run("cmake", "-S", HERE / "find_package", "-B", ".", "-GNinja", f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", ".")
    assert run("./shared") == run("./static") == "drawn\n"
    assert "liblarch" in run("ldd", "shared") and "liblarch" not in run("ldd", "static")


def test_the_manual_has_every_option(run, prefix, options):
    page = run("groff", "-man", "-ww", "-Tascii", "-P-cbou", prefix / "share/man/man1/larch.1")
    assert "warning:" not in page
    for command, names in options.items():
        assert f"larch {command}" in page
        assert [name for name in names if name not in page] == []


def test_bash_completes(run, prefix, options):
    def complete(*words):
        script = ('source "$0"; COMP_WORDS=(larch "$@"); COMP_CWORD=$#; '
                  '_larch larch "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}"')
        return run("bash", "-c", script, prefix / "share/bash-completion/completions/larch", *words).split()

    assert complete("ren") == ["render"]
    assert complete("render", "--backend", "") == ["auto", "gl", "cpu"]
    assert complete("render", "--size", "") == []
    for command, names in options.items():
        assert complete(command, "--") == names


def test_fish_completes(run, prefix, options):
    def complete(line):
        file = prefix / "share/fish/vendor_completions.d/larch.fish"
        offers = run("fish", "-N", "-c", "source $argv[1]; complete -C $argv[2]", file, line)
        return {offer.split("\t")[0] for offer in offers.splitlines()}

    assert complete("larch render --backend ") == {"auto", "gl", "cpu"}
    assert complete("larch convert --") == set(options["convert"])


def test_zsh_is_given_every_option(run, prefix, options):
    script = '_arguments() { print -rl -- $@ }; words=(larch render ""); CURRENT=3; source $0'
    specifications = run("zsh", "-fc", script, prefix / "share/zsh/vendor-completions/_larch")
    assert re.findall(r"^(--[\w-]+)\[", specifications, re.M) == options["render"]


def test_the_desktop_knows_the_files(run, prefix):
    assert run("desktop-file-validate", prefix / "share/applications/larch.desktop") == ""
    run("update-mime-database", prefix / "share/mime", XDG_DATA_HOME=prefix / "share")
    types = set(re.findall(r"model/x-\w+", (prefix / "share/mime/types").read_text()))
    assert types == set(re.findall(r"model/x-\w+", (prefix / "share/thumbnailers/larch.thumbnailer").read_text()))


def test_the_thumbnailer_draws(run, prefix, source):
    line = re.search(r"^Exec=(.*)", (prefix / "share/thumbnailers/larch.thumbnailer").read_text(), re.M)[1]
    scene = shlex.quote(str(source / "tests/data/dotosg/shapes.osg"))
    run(*shlex.split(line.replace("%s", "128").replace("%o", "out.png").replace("%i", scene)), PATH=prefix / "bin")
    assert "128 x 128, 8-bit/color RGBA" in run("file", "out.png")


def test_the_debian_package_depends_on_each_library_that_is_used(run, build, libraries, tmp_path):
    run("cpack", "--config", build / "CPackConfig.cmake", "-B", tmp_path)
    package = next(tmp_path.glob("larch_*.deb"))
    assert "./usr/bin/larch" in run("dpkg-deb", "--contents", package)
    depends = set(re.findall(r"lib[\w.+-]+", run("dpkg-deb", "--field", package, "Depends")))
    used = set(re.findall(r"lib(?!larch)[\w+-]+\.so\.\d\w*", run("strings", libraries / "liblarch.so")))
    sources = "".join(path.read_text() for path in HERE.parents[1].glob("src/**/*.c"))
    opened = re.findall(r'(?:lr_library_open|lr_load_shared_library)\("(\w+)", (\d+)', sources)
    used |= {f"lib{name}.so.{version}" for name, version in opened}
    assert "libfontconfig.so.1" in used
    for library in used:
        owners = set(re.findall(r"^[\w.+-]+", run("dpkg", "--search", f"*/{library}"), re.M))
        assert owners & depends, library
