# shellcheck shell=bash disable=SC2034 # the scripts that source this file use its lists
# Installs what is missing, and builds. The scripts of this folder source it.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit 1

readonly BUILD_PACKAGES=(
  adwaita-icon-theme gcc gdb gettext libadwaita-1-dev libc6-dev libdw-dev libgtk-4-dev
  libgtksourceview-5-dev libiberty-dev libjson-glib-dev libjsonrpc-glib-1.0-dev libmd4c-dev
  librsvg2-common libuchardet-dev libvte-2.91-gtk4-dev meson ninja-build pkg-config
  shared-mime-info xz-utils
)
readonly DISPLAY_PACKAGES=(
  fonts-dejavu-core netpbm x11-apps x11-xkb-utils xauth xclip xdotool xkb-data xvfb
)
readonly TEST_PACKAGES=(
  appstream clangd cmake desktop-file-utils dpkg-dev g++ gdbserver git iproute2 libeigen3-dev
  libopenmpi-dev libwrap0 make man-db munge openmpi-bin openssh-client procps python3 slurm-client
  slurmctld slurmd weston
)
readonly CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/lanewise
readonly CUDA_GDB_VERSION=13.2
readonly CUTLASS_VERSION=4.3
readonly LIBTORCH_VERSION=2.8

say() {
  echo "${0##*/}: $*" >&2
}

as_root() {
  if ((EUID == 0)); then
    "$@"
  elif command -v sudo >/dev/null; then
    sudo "$@"
  else
    say "As root, run: $*"
    exit 1
  fi
}

# install_packages NAME...: installs those of Debian's packages that are missing.
install_packages() {
  local missing=() name

  if ! command -v apt-get >/dev/null; then
    say "This is not Debian. If the build fails, install your system's equivalents of: $*"
    return
  fi

  for name in "$@"; do
    dpkg-query -W -f '${Status}' "$name" 2>/dev/null | grep -q 'ok installed' || missing+=("$name")
  done
  ((${#missing[@]} > 0)) || return 0

  say "Installing ${missing[*]}"
  as_root apt-get update -qq
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq -y --no-install-recommends "${missing[@]}" >/dev/null
}

# fetch PREFIX ARGUMENT...: installs packages of conda-forge there.
fetch() {
  local prefix=$1 manager

  shift
  for manager in micromamba mamba conda; do
    command -v "$manager" >/dev/null || continue
    say "Getting $1 with $manager, into $prefix"
    rm -rf "$prefix"
    "$manager" create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge \
      "$@" >/dev/null && return
  done
  return 1
}

# fetch_cuda_gdb VERSION: puts conda-forge's build in $CACHE/cuda-gdb-VERSION.
fetch_cuda_gdb() {
  [[ -x $CACHE/cuda-gdb-$1/bin/cuda-gdb ]] ||
    fetch "$CACHE/cuda-gdb-$1" "cuda-gdb=$1" cuda-cuobjdump cuda-nvdisasm
}

# Its headers, for the tests of type views.
ensure_cutlass() {
  [[ -d $CACHE/cutlass/include/cute ]] || fetch "$CACHE/cutlass" "cutlass=$CUTLASS_VERSION" --no-deps
}

# For the same tests. It takes 500 MB.
ensure_libtorch() {
  [[ -d $CACHE/libtorch/include/ATen ]] ||
    fetch "$CACHE/libtorch" "libtorch=$LIBTORCH_VERSION.*=cpu_generic*"
}

# For the tests of searches, whose patch is built with it.
ensure_sanitizer_api() {
  [[ -d $CACHE/compute-sanitizer/compute-sanitizer/include ]] ||
    fetch "$CACHE/compute-sanitizer" "cuda-sanitizer-api=$CUDA_GDB_VERSION" --no-deps
}

# Installing the package would start a server that listens to the network, so it is only unpacked.
ensure_sshd() {
  local folder=$CACHE/openssh-server

  [[ ! -x /usr/sbin/sshd && ! -x $folder/usr/sbin/sshd ]] || return 0
  say "Unpacking openssh-server into $folder"
  as_root apt-get update -qq
  mkdir -p "$folder"
  (cd "$folder" && apt-get download -qq openssh-server && dpkg-deb -x ./*.deb . && rm ./*.deb)
}

# Looks where Lanewise does. Fails, with advice, if there is no cuda-gdb and none can be had.
ensure_cuda_gdb() {
  local root

  ! command -v cuda-gdb >/dev/null || return 0
  for root in "${CUDA_HOME:-}" "${CUDA_PATH:-}" /usr/local/cuda /opt/cuda "$CACHE/cuda-gdb"; do
    [[ -z $root || ! -x $root/bin/cuda-gdb ]] || return 0
  done

  if fetch_cuda_gdb "$CUDA_GDB_VERSION"; then
    ln -sfn "cuda-gdb-$CUDA_GDB_VERSION" "$CACHE/cuda-gdb"
    return
  fi
  say "cuda-gdb is missing, so only host code can be debugged. Install the CUDA Toolkit; or install"
  say "micromamba, mamba or conda and run this again, to get conda-forge's cuda-gdb, cuda-cuobjdump"
  say "and cuda-nvdisasm."
  return 1
}

# configure FOLDER OPTION...
configure() {
  if [[ -f $1/build.ninja ]]; then
    meson configure "$@"
  else
    meson setup "$@" >/dev/null || meson setup "$@"
  fi
}

# Leaves the optimised programs in _build/app.
build_program() {
  configure _build -Dbuildtype=debugoptimized -Db_sanitize=none "$@"
  ninja -C _build app/lanewise app/lanewise-cli data/gschemas.compiled lanewise-gmo
}
