#include "app/document/recovery.hpp"

#include <random>

#include "core/base/modified_time.hpp"
#include "core/io/documents/scene_file.hpp"
#include "core/io/json.hpp"

namespace hitlab {
namespace {

/// Locks a recovery folder. Returns null if another process holds the lock.
std::shared_ptr<Recovery> lock_folder(const Path& folder) {
    File lock = lock_file(folder / "lock");
    return lock ? std::make_shared<Recovery>(folder, std::move(lock)) : nullptr;
}

}  // namespace

std::shared_ptr<Recovery> Recovery::begin(const Path& parent) {
    const Path folder = full_path(parent / fmt::format("{:08x}", std::random_device()()));
    std::error_code ignored;
    create_directories(folder, ignored);
    return lock_folder(folder);
}

std::shared_ptr<Recovery> Recovery::find_lost(const Path& parent) {
    std::vector<std::shared_ptr<Recovery>> lost;
    std::error_code error;
    for (const auto& entry : std::filesystem::directory_iterator(parent, error)) {
        // If the folder holds no copy, the Recovery's destructor removes it.
        if (auto found = lock_folder(entry.path()); found && exists(found->scene_file(), error))
            lost.push_back(std::move(found));
    }
    if (lost.empty()) return nullptr;
    auto newest = std::ranges::max(lost, {}, [](const auto& each) { return modified_time(each->scene_file()); });
    if (const auto about = read_text(newest->folder_ / "about.json").and_then(JsonDocument::parse)) {
        const JsonView root = about->root();
        const std::string file = root["file"].string("");
        newest->origin_ = {file.empty() ? Path() : resolve_reference("", file), root["title"].string(""),
                           root["fingerprint"].string("")};
    }
    return newest;
}

Recovery::~Recovery() {
    lock_.reset();
    if (std::error_code error; !exists(scene_file(), error) && !error) remove_all(folder_, error);
}

Result<> Recovery::keep(const Scene& scene, const Camera& camera, const Origin& origin) const {
    std::string text = scene_text(scene, camera, folder_);
    // Never leave one scene with another's origin, or it would be saved over that scene's file.
    const std::string about =
        Json::object({{"file", origin.file.string()}, {"title", origin.title}, {"fingerprint", origin.fingerprint}})
            .text();
    if (read_bytes(folder_ / "about.json").value_or("") != about) {
        discard();
        HITLAB_CHECK(write_file(folder_ / "about.json", about));
    }
    return write_file(scene_file(), std::move(text));
}

void Recovery::discard() const {
    std::error_code ignored;
    remove(scene_file(), ignored);
    remove(folder_ / "about.json", ignored);
}

}  // namespace hitlab
