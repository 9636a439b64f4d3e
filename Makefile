# Short commands over CMake, for Debian and Ubuntu. See docs/building.md.

BUILD ?= build
CMAKE_FLAGS ?=
# The OptiX 8.0 SDK's folder, or none. Empty downloads its headers.
OPTIX ?=
JOBS ?= $(shell nproc)

# The file's name reaches the script as it was typed, through neither make nor a shell.
override BLEND := $(value BLEND)
export BLEND
MAKEOVERRIDES :=
export CMAKE_GENERATOR ?= Ninja
export PYTHONDONTWRITEBYTECODE = 1

INSTALL := bash build_files/setup/packages.sh
TASK := python3 build_files/tasks.py --build "$(BUILD)" --jobs $(JOBS) --optix "$(OPTIX)"
COMPILE := cmake --build "$(BUILD)" --parallel $(JOBS)

.PHONY: extension render release portable windows dist check test test-gpu check-windows test-windows
.PHONY: fuzz format lint tidy budgets check-blend configure clean help
.NOTPARALLEL:

extension: configure ## Build the library, the command and build/dist/kiln-*.zip
	$(COMPILE) --target kiln_extension

render: check-blend extension ## Render the demo scene, or BLEND=file, to build/render.png
	@$(INSTALL) blender
	@$(TASK) render

release: ## Build build/release/dist/kiln-*.zip, for any Linux and every GPU
	@$(INSTALL) build
	$(TASK) release -- $(CMAKE_FLAGS)

portable: ## The same, but fail without micromamba; and copy it to build/portable/dist
	@$(INSTALL) build
	$(TASK) portable -- $(CMAKE_FLAGS)
	mkdir -p "$(BUILD)/portable/dist"
	rm -f "$(BUILD)"/portable/dist/kiln-*.zip
	cp "$(BUILD)"/release/dist/kiln-*.zip "$(BUILD)/portable/dist"

windows: ## Build build/windows/dist/kiln-*.zip, for Windows and every GPU
	@$(INSTALL) windows
	$(TASK) windows -- $(CMAKE_FLAGS)

dist: ## Fill build/downloads: both zips, the wheel, checksums and Blender's index
	@$(INSTALL) build windows
	$(TASK) dist -- $(CMAKE_FLAGS)

check: configure ## Run the quick tests, in the newest Blender alone
	@$(INSTALL) blender
	$(COMPILE)
	@$(TASK) check

test-gpu: configure ## Run the tests that need a GPU
	@$(INSTALL) blender
	$(COMPILE)
	@$(TASK) test-gpu

test: configure ## Run all tests: GoogleTest, then those in Blender
	@$(INSTALL) blender test
	$(COMPILE)
	@$(TASK) test

check-windows: extension ## Run the quick tests of the Windows build, under Wine
	@$(INSTALL) windows
	$(TASK) check-windows -- $(CMAKE_FLAGS)

test-windows: extension ## Run all of them, with the image and voxel modules
	@$(INSTALL) windows
	$(TASK) test-windows -- $(CMAKE_FLAGS)

fuzz: ## Fuzz the file readers under sanitizers: a short seeded run, or FUZZ_SECONDS=n each
	@$(INSTALL) build fuzz
	cmake -S tests/fuzz/readers -B "$(BUILD)/fuzz" -DCMAKE_CXX_COMPILER=clang++-19 \
	  -DKILN_FUZZ_SECONDS="$(FUZZ_SECONDS)"
	cmake --build "$(BUILD)/fuzz" --parallel $(JOBS)
	ctest --test-dir "$(BUILD)/fuzz" --output-on-failure --no-tests=error -j$(JOBS)

format: ## Format the C++ and Python files
	@$(INSTALL) format
	@$(TASK) format

lint: configure ## Check formatting, includes and Python
	@$(INSTALL) format
	@$(TASK) lint

tidy: configure ## Run clang-tidy, on FILES="…" or on everything
	@$(INSTALL) tidy
	$(COMPILE) --target engine_tables
	@$(TASK) tidy $(FILES)

budgets: extension ## Check each kernel's registers, stack and spills with two compilers
	@$(TASK) budgets

check-blend:
	@$(INSTALL) build
	@$(TASK) check-blend

configure:
	@$(INSTALL) build
	images="$$($(TASK) fetch openimageio)" || echo "Kiln: trying the system's OpenImageIO" >&2; \
	  surfaces="$$($(TASK) fetch opensubdiv)" || echo "Kiln: trying the system's OpenSubdiv" >&2; \
	  optix="$$($(TASK) optix)" || echo "Kiln: building without hardware tracing" >&2; \
	  cmake -S . -B "$(BUILD)" -DKILN_OPENIMAGEIO="$$images" -DKILN_OPENSUBDIV="$$surfaces" \
	    -DKILN_OPTIX="$$optix" $(CMAKE_FLAGS)

clean: ## Remove what was compiled; downloads stay in ~/.cache/kiln-tools
	test ! -e "$(BUILD)/CMakeCache.txt" || cmake --build "$(BUILD)" --target clean

help:
	@sed -n 's/^\([a-z-]*\):.*## /make \1\t/p' Makefile | expand -t 16
