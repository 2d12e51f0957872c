# shellcheck shell=bash
# Copies programs, with the libraries and data of GTK, from this Debian system into a folder that can
# be moved. build-aux/archive and build-aux/bundle source it.
#
# Libraries are found through each file's RPATH, never through LD_LIBRARY_PATH, so that a child such
# as cuda-gdb loads the host's own. RPATH, unlike RUNPATH, also wins over the host's LD_LIBRARY_PATH.

export LC_ALL=C

readonly FONTS=(DejaVuSans DejaVuSans-Bold DejaVuSansMono DejaVuSansMono-Bold)
readonly GLIBC='^(ld-linux.*|lib(c|m|mvec|dl|rt|pthread|resolv|util|anl)\.so\..*)$'
SYSTEM_LIBRARIES=/usr/lib/$(uname -m)-linux-gnu
readonly SYSTEM_LIBRARIES

# The files of the system that have been packed.
origins=()

die() {
  echo "${0##*/}: $*" >&2
  exit 1
}

# begin_packing NAME: makes the folder, as $root. It is removed on exit.
begin_packing() {
  command -v patchelf >/dev/null || die "patchelf is not installed"
  umask 022
  stage=$(mktemp -d)
  trap 'rm -rf "$stage"' EXIT
  root=$stage/$1
  mkdir -p "$root"/{bin,etc,lib,share}
}

# end_packing ARCHIVE. XZ_OPT=-1 trades size for a much quicker build.
end_packing() {
  glib-compile-schemas --strict "$root/share/glib-2.0/schemas"
  XZ_OPT=${XZ_OPT:--6} tar -C "$stage" --owner=0 --group=0 --sort=name -cJf "$1" "${root##*/}"
}

# add_libraries ELF: copies everything that ELF links to, except glibc.
add_libraries() {
  local listing name path

  listing=$(env -u LD_LIBRARY_PATH ldd "$1") || die "$1 is not a dynamically linked ELF file"
  if grep 'not found' <<<"$listing" >&2; then
    die "$1 has unresolved libraries"
  fi

  while read -r name path; do
    [[ $name =~ $GLIBC || -e $root/lib/$name ]] && continue
    install -m 644 "$path" "$root/lib/$name"
    patchelf --force-rpath --set-rpath \$ORIGIN "$root/lib/$name"
    origins+=("$path")
  done < <(sed -n 's/^\t\(.*\) => \(.*\) (0x.*/\1 \2/p' <<<"$listing")
}

# add_elf ELF FOLDER: copies ELF into a folder at the top, and its libraries into lib.
add_elf() {
  local target=$root/$2/${1##*/}

  [[ ! -e $target ]] || die "two files are named ${1##*/}"
  add_libraries "$1"
  install -D -m 755 "$1" "$target"
  patchelf --force-rpath --set-rpath \$ORIGIN/../lib "$target"
}

# add_share PATH...: copies each /usr/share/PATH to the same place in share.
add_share() {
  (cd /usr/share && cp -rL --parents "$@" "$root/share")
  mapfile -t -O "${#origins[@]}" origins < <(find -L "${@/#//usr/share/}" -type f)
}

# The cache names the loader without a directory, so RPATH finds it in lib.
add_svg_loader() {
  local loader=$SYSTEM_LIBRARIES/gdk-pixbuf-2.0/2.10.0/loaders/libpixbufloader-svg.so

  add_elf "$loader" lib
  origins+=("$loader")
  "$SYSTEM_LIBRARIES/gdk-pixbuf-2.0/gdk-pixbuf-query-loaders" "$loader" |
    sed "s|${loader%/*}/||" >"$root/etc/loaders.cache"
}

# What GTK reads as it runs.
add_gtk() {
  local schemas=(/usr/share/glib-2.0/schemas/org.gtk.gtk4.*.xml) font

  add_svg_loader
  add_share "${schemas[@]#/usr/share/}"
  add_share gtksourceview-5 icons/hicolor/index.theme icons/Adwaita/{index.theme,scalable}
  for font in "${FONTS[@]}"; do
    add_share "fonts/truetype/dejavu/$font.ttf"
  done

  # gdk-pixbuf recognises image formats through this cache. The system's own tells what else
  # is installed.
  add_share mime/packages/freedesktop.org.xml
  update-mime-database -n "$root/share/mime" 2>/dev/null
  find "$root/share/mime" -mindepth 1 ! -name mime.cache -delete
}
