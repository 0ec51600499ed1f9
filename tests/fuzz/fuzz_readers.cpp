#include "tests/fuzz/readers.hpp"

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    hitlab::test::try_every_reader({data, size});
    return 0;
}
