#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "app/document/editor.hpp"
#include "tests/support/cubes.hpp"

namespace hitlab::test {
namespace {

/// Runs `work` in a child process, and returns its status.
int in_child(const std::function<int()>& work, const std::function<void(pid_t)>& meanwhile = {}) {
    const pid_t child = fork();
    if (child == 0) _exit(work());
    if (meanwhile) meanwhile(child);
    int status = 0;
    waitpid(child, &status, 0);
    return status;
}

TEST(Faults, AKillInTheMiddleOfASaveLeavesAWholeFile) {
    const ScratchFolder scratch;
    const std::array texts{scene_text(many_cubes(20'000), {}, "/"), scene_text(many_cubes(30'000), {}, "/")};
    const Path path = scratch.write("scene.json", texts[0]);
    for (int attempt = 1; attempt <= 12; ++attempt) {
        const auto save_for_ever = [&] {
            for (std::size_t turn = 1; write_file(path, texts[turn % 2]);) ++turn;
            return 1;
        };
        const int status = in_child(save_for_ever, [&](pid_t child) {
            usleep(1700 * attempt);
            kill(child, SIGKILL);
        });
        ASSERT_TRUE(WIFSIGNALED(status));
        ASSERT_EQ(std::ranges::count(texts, must(read_bytes(path))), 1);
    }
}

TEST(Faults, AFullDiskOrAReadOnlyFolderKeepsTheOldFileAndTheWork) {
    const ScratchFolder scratch;
    const Path path = scratch.write("scene.json", "the old file");
    const Scene scene = many_cubes(1000);
    EXPECT_EQ(in_child([&] {
                  // Writing fails part of the way through, as on a full disk.
                  const rlimit room{4096, 4096};
                  std::signal(SIGXFSZ, SIG_IGN);
                  setrlimit(RLIMIT_FSIZE, &room);
                  return fails_with(save_scene(scene, {}, path), "scene.json") ? 0 : 1;
              }),
              0);
    permissions(scratch.path, std::filesystem::perms(0555));
    EXPECT_EQ(in_child([&] {
                  // Root may write anywhere.
                  if (geteuid() == 0 && setuid(65534) != 0) return 2;
                  return fails_with(save_scene(scene, {}, path), "Permission denied") ? 0 : 1;
              }),
              0);
    permissions(scratch.path, std::filesystem::perms(0755));
    EXPECT_EQ(must(read_bytes(path)), "the old file");
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(scratch.path), {}), 1);

    Editor editor;
    editor.edits.spawn({{built_in_asset("cube")}, 3});
    editor.saver.save("/dev/full");
    editor.jobs.finish_all();
    EXPECT_NE(editor.notices.all().at(0).text.find("No space left"), std::string::npos);
    EXPECT_TRUE(editor.document.has_unsaved_changes());
}

}  // namespace
}  // namespace hitlab::test
