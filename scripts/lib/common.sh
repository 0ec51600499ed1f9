# The Debian packages that the scripts need, and the functions that they share. Progress goes to standard error.
# shellcheck shell=bash disable=SC2034

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
project=$root
cores=$(getconf _NPROCESSORS_ONLN)
# Tests run in other folders, so they need the absolute path.
[[ ! -d ${HITLAB_DATA:-} ]] || HITLAB_DATA=$(cd "$HITLAB_DATA" && pwd)

library_packages=(
  libassimp-dev libbullet-dev libdraco-dev libexpected-dev libfmt-dev libglm-dev libhwy-dev libmeshoptimizer-dev
  libpugixml-dev libqhull-dev libstb-dev libtbb-dev libtinygltf-dev libtinyobjloader-dev libutfcpp-dev
  libwebp-dev nlohmann-json3-dev zlib1g-dev
)
build_packages=(
  g++ cmake ninja-build pkg-config python3-glad "${library_packages[@]}" libcli11-dev libimgui-dev libsdl2-dev
  libegl1 libegl-mesa0 libgl1 libgl1-mesa-dri fonts-inter fonts-wqy-microhei
)
test_packages=(libgtest-dev python3 xvfb xauth xdotool x11-xkb-utils assimp-testmodels)
python_packages=(pybind11-dev python3-dev python3-numpy)
benchmark_packages=(libembree-dev python3)
clang_packages=(clang-22 libclang-rt-22-dev llvm-22)
windows_packages=(g++-mingw-w64-x86-64-posix cmake ninja-build pkg-config dpkg-dev python3-glad fonts-inter fonts-wqy-microhei)

# Clang compiles with the sanitizers in half of GCC's time. It would warn that libstdc++ 12 calls its own deprecated functions.
with_clang=(-DCMAKE_C_COMPILER=clang-22 -DCMAKE_CXX_COMPILER=clang++-22 -DCMAKE_CXX_FLAGS=-Wno-deprecated-declarations)

# The folder that packages are made from. HITLAB_PACKAGE_BUILD=build tests them without compiling everything again.
package_build=${HITLAB_PACKAGE_BUILD:-build-release}

# need PURPOSE PACKAGE...: installs the Debian packages that are missing.
need() {
  local purpose=$1 package missing=() sudo=()
  shift
  if ! command -v apt-get >/dev/null; then
    echo "hitlab: this system has no apt. To $purpose, it needs the equivalents of these Debian packages: $*" >&2
    return
  fi
  for package in "$@"; do
    [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "hitlab: to $purpose, installing: ${missing[*]}" >&2
  if ((EUID != 0)); then
    echo "hitlab: that needs root, so it runs apt-get through sudo." >&2
    sudo=(sudo)
  fi
  "${sudo[@]}" apt-get update -qq >&2 </dev/null
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2 </dev/null
}

# private_apt FOLDER KIND ARGUMENT...: runs apt-get on this system's Debian mirrors, for KIND deb or deb-src. It keeps its
# lists and downloads in FOLDER, so it needs no root and does not touch the system's lists.
private_apt() {
  local folder=$1 kind=$2
  if [[ ! -s $folder/sources.list ]]; then
    mkdir -p "$folder"/{lists,archives}/partial
    touch "$folder/status"
    apt-get indextargets --format "$kind \$(REPO_URI) \$(RELEASE) \$(COMPONENT)" 'Origin: Debian' 'Created-By: Packages' |
      sort -u >"$folder/sources.list"
    [[ -s $folder/sources.list ]] || { echo "hitlab: apt knows no Debian mirror. Run apt-get update first." >&2; return 1; }
  fi
  apt-get -qq -o Dir::Etc::SourceList="$folder/sources.list" -o Dir::Etc::SourceParts=- -o Dir::State::Lists="$folder/lists" \
    -o Dir::State::Status="$folder/status" -o Dir::Cache="$folder" -o APT::Sandbox::User="$(id -un)" "${@:3}" </dev/null
}

# [project=SOURCE] configure FOLDER [CMAKE_OPTION...]: runs CMake. Options that an earlier call set are kept.
configure() {
  local folder=$root/$1
  shift
  if [[ ! -f $folder/build.ninja ]]; then
    # Compiling several files as one makes a first build about twice as fast. As position-independent code, the same
    # libraries also serve the Python module.
    cmake -S "$project" -B "$folder" -G Ninja -DCMAKE_UNITY_BUILD=ON -DCMAKE_POSITION_INDEPENDENT_CODE=ON "$@" >&2
  elif (($#)); then
    cmake -S "$project" -B "$folder" --log-level=WARNING "$@" >/dev/null
  fi
}

# configure_quick [CMAKE_OPTION...]: configures build/, which scripts/run and the tests share. CMakeLists.txt describes
# its build type. The benchmarks and the packages use build-release/ instead.
configure_quick() {
  grep -qsx 'CMAKE_BUILD_TYPE:STRING=Quick' "$root/build/CMakeCache.txt" || set -- -DCMAKE_BUILD_TYPE=Quick "$@"
  configure build "$@"
}

# configure_sanitized FOLDER SANITIZERS [CMAKE_OPTION...]
configure_sanitized() {
  configure "$1" -DHITLAB_SANITIZE="$2" -DCMAKE_BUILD_TYPE=Quick "-DCMAKE_CXX_FLAGS_QUICK=-O1 -g1 -D_GLIBCXX_ASSERTIONS" "${@:3}"
}

# build FOLDER [TARGET...]
build() {
  local folder=$root/$1
  shift
  ninja -C "$folder" -j "$cores" "$@" >&2 </dev/null
}

# run_ctest FOLDER [CTEST_OPTION...]
run_ctest() {
  ctest --test-dir "$root/$1" -j 2 --output-on-failure --no-tests=error "${@:2}"
}

# clone_head FOLDER: makes a repository whose branch main is the last commit. It works from a shallow clone too.
clone_head() {
  git init -q "$1"
  git -C "$1" fetch -q --update-shallow "$root" HEAD
  git -C "$1" checkout -q -B main FETCH_HEAD
}

# check_raycast_example FOLDER: checks that the example built there hits the house, and links no graphics library.
check_raycast_example() {
  diff <("$1/raycast" "$root/assets/models/house.obj") <(printf 'object 0 at 0.92\nobject 1 at 1.50\n')
  if ldd "$1/raycast" | grep -E 'libSDL|libGL|libEGL'; then return 1; fi
}
