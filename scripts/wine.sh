# Shared by the scripts that run the zip under Wine. Wine gets a system of its own, in build-windows/wine.

export WINEPREFIX=$root/build-windows/wine WINEDEBUG=-all LC_ALL=C.UTF-8
# So that it asks for no downloads, and puts nothing into the user's menus.
export WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='

# unpack_for_wine FOLDER [CMAKE_OPTION...]: builds the zip and unpacks it there, below a name with a space and Chinese in
# it. Then HITLAB runs it as a user's shell would, and HITLAB_LINUX is the same commit for Linux.
unpack_for_wine() {
  local zip
  need "run hitlab under Wine" "${build_packages[@]}" "${test_packages[@]}" wine wine64 unzip
  configure build
  build build hitlab
  zip=$("$root/scripts/windows" "${@:2}")
  unzip -q "$zip" -d "$1/我的 工具"
  export HITLAB_FOLDER="$1/我的 工具/$(basename "$zip" .zip)" HITLAB=$root/tests/windows/hitlab HITLAB_LINUX=$root/build/hitlab
  export HITLAB_SAMPLES=$HITLAB_FOLDER/assets
  [[ -d $WINEPREFIX ]] || { env -u DISPLAY wineboot --init >&2 && wineserver --wait; }
}
