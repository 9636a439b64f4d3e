"""The libraries in Kiln's modules for Windows, each after those that it needs."""

from dataclasses import dataclass

from setup.openimageio import RELEASE
from windows.sources import Debian, DebianOriginal, PyPI

# Libraries that are only headers, by their place in /usr.
HEADERS = (
    *("include/CLI", "include/nlohmann", "include/xxhash.h", "include/tsl"),
    *("include/boost", "share/cmake/CLI11", "share/cmake/nlohmann_json"),
    "share/cmake/tsl-robin-map",
)
# Those of them that only the libraries below use.
HEADER_PACKAGES = ("robin-map-dev", "libboost-dev")


@dataclass(frozen=True)
class Library:
    name: str
    source: Debian | DebianOriginal | PyPI
    options: str = ""  # For CMake, apart by spaces.
    flags: str = "-O2"  # For C++.
    folder: str = "."  # Of its CMake project, in its source.
    edits: tuple[tuple[str, str, str], ...] = ()  # A file, a text in it, and the new text.
    replaced: tuple[tuple[str, str], ...] = ()  # A file, and its replacement in overrides/.
    licences: tuple[str, ...] = ()  # Patterns, besides the usual ones.


def _off(names: str, form: str = "{}") -> str:
    return "".join(f" {form.format(name)}=OFF" for name in names.split())


ZLIB = Library(
    "zlib",
    Debian("zlib"),
    "ZLIB_BUILD_EXAMPLES=OFF",
    edits=(
        ("CMakeLists.txt", "add_library(zlib SHARED", "add_library(zlib STATIC"),
        ("CMakeLists.txt", "if(MINGW)\n", "if(FALSE)\n"),
    ),
)
IMAGES = (
    ZLIB,
    Library("libpng", Debian("libpng1.6"), _off("SHARED TESTS TOOLS", "PNG_{}")),
    Library("libjpeg-turbo", Debian("libjpeg-turbo"), _off("ENABLE_SHARED WITH_TURBOJPEG")),
    Library(
        "libwebp",
        Debian("libwebp"),
        _off("ANIM_UTILS CWEBP DWEBP GIF2WEBP IMG2WEBP VWEBP WEBPINFO WEBPMUX", "WEBP_BUILD_{}")
        + " WEBP_BUILD_EXTRAS=OFF",
    ),
    Library(
        "zstd",
        Debian("libzstd"),
        _off("PROGRAMS SHARED TESTS", "ZSTD_BUILD_{}"),
        folder="build/cmake",
        licences=("../../LICENSE",),
    ),
    Library(
        "libtiff", Debian("tiff"), _off("tools tests contrib docs", "tiff-{}") + _off("cxx webp")
    ),
    Library("OpenJPEG", Debian("openjpeg2"), "BUILD_CODEC=OFF"),
    Library("Imath", Debian("imath")),
    Library(
        "OpenEXR",
        PyPI("OpenEXR", "3.4.17"),
        _off("TOOLS EXAMPLES", "OPENEXR_BUILD_{}")
        + " OPENEXR_FORCE_INTERNAL_DEFLATE=ON OPENEXR_FORCE_INTERNAL_OPENJPH=ON",
        licences=("external/*/LICENSE", "external/*/COPYING"),
    ),
    Library(
        "expat",
        Debian("expat"),
        _off("TOOLS EXAMPLES TESTS DOCS", "EXPAT_BUILD_{}"),
        folder="expat",
    ),
    Library(
        "yaml-cpp", Debian("yaml-cpp"), _off("TOOLS TESTS CONTRIB", "YAML_CPP_BUILD_{}"), "-O1"
    ),
    Library(
        "pystring",
        Debian("pystring"),
        edits=(
            ("CMakeLists.txt", "set(BUILD_SHARED_LIBS YES)", ""),
            (
                "CMakeLists.txt",
                "install(",
                "install(FILES pystring.h DESTINATION include)\ninstall(",
            ),
        ),
    ),
    Library(
        "OpenColorIO",
        PyPI("opencolorio", "2.5.2"),
        _off("APPS TESTS GPU_TESTS PYTHON", "OCIO_BUILD_{}")
        + " OCIO_INSTALL_EXT_PACKAGES=NONE OCIO_USE_AVX512=OFF",
        "-O1",
        edits=(
            (
                "share/cmake/modules/FindExtPackages.cmake",
                "ocio_handle_dependency(  minizip-ng",
                "set(unused",
            ),
            ("src/OpenColorIO/CMakeLists.txt", "MINIZIP::minizip-ng", ""),
            (
                "src/OpenColorIO/transforms/FileTransform.cpp",
                "filenameToUTF(filepath),",
                "filenameToUTF(filepath).c_str(),",
            ),
            ("src/cmake/Config.cmake.in", "NOT TARGET MINIZIP::minizip-ng", "FALSE"),
        ),
        replaced=(("src/OpenColorIO/OCIOZArchive.cpp", "no_ocioz.cpp"),),
    ),
    Library("fmt", Debian("fmtlib"), _off("DOC TEST", "FMT_{}"), "-O1"),
    Library(
        "OpenImageIO",
        PyPI("OpenImageIO", RELEASE),
        _off("OIIO_BUILD_TOOLS OIIO_BUILD_TESTS BUILD_DOCS INSTALL_DOCS INSTALL_FONTS USE_PYTHON")
        + _off("STOP_ON_WARNING USE_QT USE_TBB USE_OPENVDB")
        + " LINKSTATIC=ON OpenImageIO_BUILD_MISSING_DEPS=",
        "-O1",
        edits=(("CMakeLists.txt", "include (testing)", ""),),  # The archive lacks the tests.
    ),
)
VOXELS = (
    ZLIB,
    Library(
        "oneTBB",
        DebianOriginal("onetbb"),
        _off("TBB_TEST TBB_STRICT TBBMALLOC_BUILD TBB_ENABLE_IPO"),
    ),
    Library(
        "Blosc",
        PyPI("blosc", "1.11.4"),
        _off("SHARED TESTS FUZZERS BENCHMARKS", "BUILD_{}")
        + " DEACTIVATE_ZSTD=ON PREFER_EXTERNAL_ZLIB=ON",
        folder="blosc/c-blosc",
        # Its own stand-in for POSIX threads has the same names as mingw-w64's.
        edits=(
            ("blosc/blosc.c", '#include "win32/pthread.c"', ""),
            ("blosc/blosc.c", '"win32/pthread.h"', "<pthread.h>"),
            ("blosc/shuffle.c", '"win32/pthread.h"', "<pthread.h>"),
        ),
        licences=("LICENSES/*",),
    ),
    Library(
        "OpenVDB",
        Debian("openvdb"),
        _off("OPENVDB_CORE_SHARED OPENVDB_BUILD_BINARIES OPENVDB_USE_DELAYED_LOADING")
        + " USE_EXPLICIT_INSTANTIATION=OFF USE_STATIC_DEPENDENCIES=ON CONCURRENT_MALLOC=None",
        "-O1 -I{prefix}/include",
        edits=(("openvdb/openvdb/CMakeLists.txt", "Boost::disable_autolinking", ""),),
    ),
)
GOOGLETEST = (Library("GoogleTest", Debian("googletest"), flags="-O1"),)
