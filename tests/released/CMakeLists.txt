# Builds a release's tests and example, which lie in RELEASE, against the installed library. See scripts/test-released.
cmake_minimum_required(VERSION 3.25)
project(released LANGUAGES C CXX)

find_package(hitlab REQUIRED)
find_package(GTest REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)
include(GoogleTest)
enable_testing()

file(GLOB_RECURSE sources ${RELEASE}/tests/core/*.cpp)
add_executable(core_tests ${sources})
set_target_properties(core_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 9)
target_include_directories(core_tests PRIVATE ${RELEASE})
target_compile_definitions(core_tests PRIVATE HITLAB_SOURCE_DIR="${RELEASE}")
target_compile_options(core_tests PRIVATE -Og -ffp-contract=off)
target_link_libraries(core_tests PRIVATE hitlab::core GTest::gtest_main)
gtest_discover_tests(core_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES TIMEOUT 600)

# One by one, so that a single test can be excused.
file(GLOB scripts ${RELEASE}/tests/cli/test_*.py)
foreach(script IN LISTS scripts)
  file(STRINGS ${script} lines REGEX "^    def test_")
  foreach(line IN LISTS lines)
    string(REGEX MATCH "test_[a-z0-9_]+" name ${line})
    add_test(NAME cli.${name} COMMAND Python3::Interpreter -B ${script} -k *.${name})
  endforeach()
endforeach()

add_subdirectory(${RELEASE}/examples/raycast example)
