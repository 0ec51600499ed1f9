#include "tests/fuzz/readers.hpp"
#include "tests/support/support.hpp"

namespace hitlab::test {
namespace {

TEST(Corpus, GoodFilesHaveOneReaderAndBadFilesNone) {
    int files = 0;
    for (const auto& entry : std::filesystem::directory_iterator(source_folder / "tests/fuzz/corpus")) {
        EXPECT_EQ(try_every_reader(must(read_bytes(entry.path()))),
                  entry.path().filename().string().starts_with("bad") ? 0 : 1)
            << entry.path();
        ++files;
    }
    EXPECT_GE(files, 6);
}

}  // namespace
}  // namespace hitlab::test
