# Shared by the scripts that run the zip under Wine. Wine gets its own prefix, build-windows/wine.
# shellcheck shell=bash disable=SC2154

export WINEPREFIX=$root/build-windows/wine WINEDEBUG=-all LC_ALL=C.UTF-8
# These stop Wine from offering downloads, and from adding entries to the user's menus.
export WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='

# unpack_for_wine FOLDER [CMAKE_OPTION...]: builds the zip and unpacks it there, below a name with a space and Chinese in
# it. HITLAB then names a command that runs it as a user's shell would.
unpack_for_wine() {
  local zip
  need "run hitlab under Wine" "${build_packages[@]}" "${test_packages[@]}" wine wine64 unzip
  zip=$("$root/scripts/package" windows "${@:2}")
  unzip -q "$zip" -d "$1/我的 工具"
  HITLAB_FOLDER="$1/我的 工具/$(basename "$zip" .zip)"
  export HITLAB_FOLDER HITLAB=$root/tests/windows/hitlab HITLAB_SAMPLES=$HITLAB_FOLDER/assets
  [[ -d $WINEPREFIX ]] || { env -u DISPLAY wineboot --init >&2 && wineserver --wait; }
}
