# shellcheck shell=bash
# Another release of Debian, in a folder of the cache. Source it after common.sh.

# ensure_system NUMBER SUITE PACKAGE...: installs it from the mirror that apt uses here, which needs
# root. It sets INSIDE to the command that enters it. The checkout and cuda-gdb keep their paths there.
ensure_system() {
  local system=$CACHE/debian-$1 suite=$2 mirror

  install_packages bubblewrap debootstrap
  # debootstrap leaves its own folder only if it is interrupted.
  if [[ ! -d $system/usr || -d $system/debootstrap ]]; then
    # shellcheck disable=SC2016 # apt expands it
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
    [[ -n $mirror ]] || { say "apt has no Debian mirror. Add one, and run apt-get update."; exit 1; }
    say "Installing Debian $1 in $system"
    mkdir -p "$CACHE"
    as_root debootstrap --variant=minbase "$suite" "$system" "$mirror" >/dev/null
  fi

  INSIDE=(
    bwrap --bind "$system" / --dev-bind /dev /dev --proc /proc --ro-bind /sys /sys --bind /tmp /tmp
    --tmpfs "$HOME" --bind "$CACHE" "$CACHE" --bind "$PWD" "$PWD" --chdir "$PWD"
  )
  as_root "${INSIDE[@]}" bash -ec 'source build-aux/common.sh; install_packages "$@"' "$0" "${@:3}"
}
