#include "core/io/image_file.hpp"
#include "tests/support/support.hpp"

namespace hitlab::test {
namespace {

TEST(ImageFile, ReadsWebPAndRefusesOneThatIsCutShort) {
    using namespace std::string_view_literals;
    // Lossless, 2 by 3 pixels of #123456.
    const std::string_view bytes =
        "RIFF\x1e\0\0\0WEBPVP8L\x11\0\0\0\x2f\x01\x80\0\0\x07\x50\x9a\x4a\xd4\xaa\xff\x81\x88\xe8\x7f\0\0"sv;
    const ScratchFolder scratch;
    const Path file = scratch.write("skin.webp", std::string(bytes));
    must(check_image_file(file));
    const Image image = must(read_image(file));
    EXPECT_EQ(image.width, 2);
    EXPECT_EQ(image.pixels, std::vector<Color>(6, rgb(0x123456)));
    EXPECT_FALSE(decode_image(bytes.substr(0, 27)));
}

}  // namespace
}  // namespace hitlab::test
