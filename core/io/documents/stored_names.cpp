#include "core/io/documents/stored_names.hpp"

#include "core/asset/rig.hpp"
#include "core/fit/hitboxes/choice.hpp"
#include "core/io/files.hpp"

namespace hitlab {
namespace {

constexpr std::string_view replacement_in_utf8 = "\xEF\xBF\xBD";

bool is_ascii_byte(char c) {
    return static_cast<unsigned char>(c) < 0x80;
}

/// Returns a name with one U+FFFD for each run of non-ASCII characters, as several bytes may have become one U+FFFD.
std::string name_outline(std::string_view name) {
    std::string outline;
    for (const char c : name) {
        if (is_ascii_byte(c)) outline += c;
        if (!is_ascii_byte(c) && !outline.ends_with(replacement_in_utf8)) outline += replacement_in_utf8;
    }
    return outline;
}

/// Earlier releases took the names of a DAE's clips from Assimp, which makes up such as "combinedAnim_1".
std::string current_dae_clip(const std::string& stored, std::span<const Clip> clips) {
    if (stored.empty() || clips.empty() || std::ranges::count(clips, stored, &Clip::name) > 0) return stored;
    constexpr std::string_view combined = "combinedAnim_";
    for (std::size_t i = 0; i < clips.size(); ++i) {
        if (stored == fmt::format("{}{}", combined, i)) return clips[i].name;
    }
    return clips.size() == 1 || stored.starts_with("animation") ? clips[0].name : stored;
}

}  // namespace

bool is_ascii(std::string_view text) {
    return std::ranges::all_of(text, is_ascii_byte);
}

void StoredNames::Index::add(const std::string& name) {
    if (!is_ascii(name)) names_.emplace(name_outline(name), name);
}

std::string StoredNames::Index::current(const std::string& stored) const {
    if (names_.empty()) return stored;
    const auto [first, last] = names_.equal_range(name_outline(stored));
    std::vector<std::string_view> candidates;
    for (auto each = first; each != last; ++each) {
        if (each->second == stored) return stored;
        if (each->second.find(replacement_in_utf8) != std::string::npos) candidates.emplace_back(each->second);
    }
    return candidates.size() == 1 ? std::string(candidates.front()) : stored;
}

std::string StoredNames::node_key(const std::string& stored, const SplitModel& file) {
    if (file.find(stored)) return stored;
    const auto [index, is_new] = files_.try_emplace(&file);
    if (is_new) {
        for (const FileNode& node : file.nodes()) index->second.add(node.key);
    }
    return index->second.current(stored);
}

void StoredNames::migrate_rig_names(Object& object) {
    const Rig* rig = object.model ? object.model->rig().get() : nullptr;
    if (!rig) return;
    const auto [entry, is_new] = rigs_.try_emplace(rig);
    RigIndex& index = entry->second;
    if (is_new) {
        // The tree's own names are used, since the rig's unique ones hide that two have become the same.
        for (const auto& node : rig->tree().nodes) index.nodes.add(node.name);
        for (const auto& clip : rig->tree().clips) index.clips.add(clip.name);
    }
    object.animation.clip = index.clips.current(object.animation.clip);
    if (extension_of(object.model->source().path) == ".dae")
        object.animation.clip = current_dae_clip(object.animation.clip, rig->tree().clips);
    if (object.hitboxes_for) {
        SkinSelection skin = *object.hitboxes_for;
        for (std::string& name : skin.attachments) name = index.nodes.current(name);
        for (std::string& name : skin.skipped_bones) name = index.nodes.current(name);
        for (std::string& name : skin.skipped_clips) name = index.clips.current(name);
        object.hitboxes_for = std::make_shared<SkinSelection>(std::move(skin));
    }
    ColliderPtr& shape = object.collider.shape;
    if (!shape || !shape->has_bones()) return;
    ColliderPtr& migrated = index.colliders[shape];
    if (!migrated) {
        std::vector<Part> parts(shape->parts().begin(), shape->parts().end());
        for (Part& part : parts) part.bone = index.nodes.current(part.bone);
        const bool is_same = std::ranges::equal(parts, shape->parts(), {}, &Part::bone, &Part::bone);
        migrated = is_same ? shape : make_named_collider(std::move(parts));
    }
    shape = migrated;
}

}  // namespace hitlab
