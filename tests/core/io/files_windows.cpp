#include <thread>

#include "core/base/text.hpp"
#include "core/io/output_guard.hpp"
#include "core/io/system.hpp"
#include "tests/support/support.hpp"

namespace hitlab::test {
namespace {

std::ptrdiff_t files_in(const Path& folder) {
    return std::distance(std::filesystem::directory_iterator(folder), {});
}

TEST(WindowsFiles, ASaveWaitsForAProgramThatHoldsTheFileForAMoment) {
    const ScratchFolder scratch;
    const Path path = scratch.write("scene.json", "old");
    File held = lock_file(path);
    ASSERT_TRUE(held);
    const std::jthread other([&] {
        std::this_thread::sleep_for(std::chrono::milliseconds(30));
        held.reset();
    });
    must(write_file(path, "new"));
    EXPECT_EQ(must(read_bytes(path)), "new");
}

TEST(WindowsFiles, AFileThatStaysHeldOrIsReadOnlyIsKeptWhole) {
    const ScratchFolder scratch;
    const Path path = scratch.write("scene.json", "old");
    {
        const File held = lock_file(path);
        EXPECT_FALSE(lock_file(path));
        EXPECT_TRUE(fails_with(write_file(path, "new"), "scene.json: cannot write it: another program has it open"));
    }
    // As Perforce leaves a file that is not checked out.
    permissions(path, std::filesystem::perms::owner_read);
    EXPECT_TRUE(fails_with(write_file(path, "new"), "scene.json: cannot write it: it is read-only"));
    permissions(path, std::filesystem::perms::owner_all);
    EXPECT_EQ(must(read_bytes(path)), "old");
    EXPECT_EQ(files_in(scratch.path), 1);
}

TEST(WindowsFiles, BytesPassAsTheyAreAndNulTakesThem) {
    const ScratchFolder scratch;
    const std::string bytes("a\r\nb\n\x1a\0c", 8);
    EXPECT_EQ(must(read_bytes(scratch.write("模型 1.bin", bytes))), bytes);
    EXPECT_TRUE(is_stream("NUL"));
    EXPECT_TRUE(write_file("NUL", bytes));
}

TEST(WindowsFiles, ANarrowPathIsUtf8) {
    EXPECT_EQ(Path("é模𠮷.obj").native(), L"\xE9\x6A21\xD842\xDFB7.obj");
    EXPECT_EQ(Path("é模𠮷.obj").string(), "é模𠮷.obj");
}

TEST(WindowsFiles, APathMayBeLongerThan260Characters) {
    const ScratchFolder scratch;
    const std::string name(100, 'x');
    const Path path = scratch.write(Path(name) / name / name / "scene.json", "old");
    must(write_file(path, "new"));
    EXPECT_EQ(must(read_bytes(full_path(path))), "new");
    EXPECT_EQ(files_in(path.parent_path()), 1);
}

TEST(WindowsFiles, AnInputIsKnownInAnyLetterCase) {
    const ScratchFolder scratch;
    const OutputGuard guard(std::vector{scratch.write("Crate.obj", "v 0 0 0")});
    EXPECT_TRUE(guard.is_input(scratch.path / "CRATE.OBJ"));
    EXPECT_FALSE(guard.is_input(scratch.write("other.obj", "v 0 0 0")));
}

TEST(WindowsFiles, AFolderIsKnownHoweverItIsSpelt) {
    const ScratchFolder scratch;
    const Path crate = scratch.write("Assets/Props/crate.obj", "v 0 0 0");
    // PowerShell completes a folder's name with a backslash.
    EXPECT_TRUE(same_file(scratch.path / "assets\\props\\", crate.parent_path()));
    EXPECT_FALSE(same_file(scratch.path / "assets", crate.parent_path()));
    EXPECT_FALSE(same_file(scratch.path / "none", scratch.path / "none"));
    const Path typed = lower_case((scratch.path / "Assets/Levels/new.json").string());
    EXPECT_EQ(reference_to(full_path(crate), full_path(typed).parent_path()), "../Props/crate.obj");
}

TEST(WindowsThreads, AThreadsVariablesOutlastTheirDestructors) {
    thread_local int number = 0;
    struct Witness {
        int& seen;
        ~Witness() { seen = number; }
    };
    int seen = 0;
    std::jthread([&] {
        number = 7;
        thread_local const Witness witness{seen};
    }).join();
    EXPECT_EQ(seen, 7);
}

TEST(WindowsFiles, ReferencesKeepTheirDriveOrTheirShare) {
    EXPECT_EQ(full_path("//studio/art/props/../crate.obj").string(), R"(\\studio\art\crate.obj)");
    EXPECT_EQ(reference_to(R"(\\studio\art\crate.obj)", R"(\\studio\art\levels)"), "../crate.obj");
    EXPECT_EQ(reference_to(R"(\\studio\art\crate.obj)", R"(\\studio\code\levels)"), "//studio/art/crate.obj");
    EXPECT_EQ(reference_to(R"(D:\art\crate.obj)", R"(C:\art)"), "D:/art/crate.obj");
    EXPECT_EQ(path_from(R"(C:\levels)", "//studio/art/crate.obj").string(), R"(\\studio\art\crate.obj)");
    EXPECT_EQ(path_from(R"(C:\levels)", "/D:/art/crate.obj").string(), R"(D:\art\crate.obj)");
    EXPECT_EQ(path_from(R"(C:\levels)", "caf\xE9.mtl").string(), "C:\\levels\\caf\uFFFD.mtl");
}

}  // namespace
}  // namespace hitlab::test
