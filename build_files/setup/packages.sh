#!/usr/bin/env bash
# Installs what is missing of groups of Debian or Ubuntu packages: packages.sh GROUP...
# It is a shell script because Python is one of them.
set -euo pipefail

declare -A groups=(
  [build]="g++ cmake ninja-build pkg-config python3 python3-venv ca-certificates libcli11-dev
    nlohmann-json3-dev libxxhash-dev libgtest-dev libgmock-dev libfmt-dev libopenvdb-dev
    libboost-dev"
  # What the bpy module links to, or opens.
  [blender]="libx11-6 libxrender1 libxfixes3 libxi6 libxxf86vm1 libxkbcommon0 libsm6 libgl1 libegl1"
  [test]="xvfb xauth xdotool debootstrap debian-archive-keyring"
  # The compiler and Wine come in a root of their own.
  [windows]="python3 python3-venv ca-certificates debootstrap debian-archive-keyring bubblewrap"
  [fuzz]="clang-19 libclang-rt-19-dev"
  # These are services, so only CI installs them.
  [slurm]="munge slurmctld slurmd slurm-client"
  [format]="git python3 python3-venv ca-certificates clang-format-19"
  [ccache]="ccache"
  [tidy]="git clang-tidy-19"
)

wanted=()
for group in "$@"; do
  read -rd '' -a packages <<<"${groups[$group]}" || true
  wanted+=("${packages[@]}")
done

if [[ -n "${KILN_SKIP_PACKAGES:-}" ]]; then
  exit 0
elif ! command -v apt-get >/dev/null; then
  echo "This is not Debian or Ubuntu, so Kiln counts on your own copies of: ${wanted[*]}" >&2
  exit 0
fi

missing=()
for package in "${wanted[@]}"; do
  state=$(dpkg-query --show --showformat '${db:Status-Status} ' "$package" 2>/dev/null || true)
  [[ " $state" == *" installed "* ]] || missing+=("$package")
done
((${#missing[@]})) || exit 0

apt=(env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=600)
if ((EUID != 0)); then
  if ! command -v sudo >/dev/null; then
    echo "As root, run: apt-get install ${missing[*]}" >&2
    echo "Or go on without them, with KILN_SKIP_PACKAGES=1." >&2
    exit 1
  fi
  apt=(sudo "${apt[@]}")
fi
echo "Installing ${missing[*]}"
# One source of the user's that does not answer must not stop packages from the others.
"${apt[@]}" update || true
"${apt[@]}" install --yes --no-install-recommends "${missing[@]}"
