#include "core/io/json_annotations.hpp"

#include <algorithm>
#include <map>

#include "core/base/text.hpp"
#include "core/io/output_guard.hpp"

namespace hitlab {
namespace {

using Comments = std::vector<std::string_view>;

void append_comments(Comments& to, const Comments& from) {
    to.insert(to.end(), from.begin(), from.end());
}

/// Finds which item of a new list each item of an old one has become, from the surest evidence to the weakest.
class ItemMatcher {
public:
    static constexpr std::size_t none = std::string::npos;

    ItemMatcher(const std::vector<JsonEntry>& old_items, const std::vector<JsonEntry>& new_items)
        : old_(items_of(old_items)), new_(items_of(new_items)), matches_(old_.size(), none), is_taken_(new_.size()) {}

    std::vector<std::size_t> run() && {
        for (std::size_t i = 0; old_.size() == new_.size() && i < old_.size(); ++i) {
            if (likeness(old_[i], new_[i]) == 1) pair(i, i);
        }
        pair_equal(&Item::whole);
        pair_equal(&Item::name);
        pair_in_order();
        pair_alike();
        return std::move(matches_);
    }

private:
    struct Item {
        std::string whole, name, type;
        std::map<std::string_view, std::string> members;
    };

    static std::vector<Item> items_of(const std::vector<JsonEntry>& entries) {
        std::vector<Item> items;
        for (const JsonEntry& entry : entries) {
            Item& item = items.emplace_back(Item{entry.is_object() ? "{" : plain_json(entry.value)});
            if (!entry.is_object()) continue;
            for (const JsonEntry& member : JsonLevel::of(entry.value).entries) {
                if (member.mark != 0 || member.value == "null") continue;
                item.members.emplace(member.key, plain_json(member.value));
                if (member.key == "name" && member.value != "\"\"") item.name = member.value;
                if (member.key == "type") item.type = lower_case(member.value);
            }
            for (const auto& [key, value] : item.members) item.whole.append(key).append(":").append(value).append(",");
        }
        return items;
    }

    /// Returns the share of the old item's members that are unchanged. A writer may add others, with their defaults.
    static double likeness(const Item& old_item, const Item& new_item) {
        if (old_item.members.empty()) return old_item.whole == new_item.whole ? 1 : 0;
        const auto same = std::ranges::count_if(old_item.members, [&](const auto& member) {
            const auto found = new_item.members.find(member.first);
            return found != new_item.members.end() && found->second == member.second;
        });
        return static_cast<double>(same) / static_cast<double>(old_item.members.size());
    }

    void pair(std::size_t old_index, std::size_t new_index) {
        matches_[old_index] = new_index;
        is_taken_[new_index] = true;
    }

    /// Returns the indices of the old and of the new items that have no match yet.
    [[nodiscard]] std::pair<std::vector<std::size_t>, std::vector<std::size_t>> unmatched() const {
        std::vector<std::size_t> old_indices, new_indices;
        for (std::size_t i = 0; i < old_.size(); ++i) {
            if (matches_[i] == none) old_indices.push_back(i);
        }
        for (std::size_t i = 0; i < new_.size(); ++i) {
            if (!is_taken_[i]) new_indices.push_back(i);
        }
        return {old_indices, new_indices};
    }

    void pair_equal(std::string Item::*field) {
        const auto [old_indices, new_indices] = unmatched();
        std::multimap<std::string_view, std::size_t> free;
        for (const std::size_t i : new_indices) free.emplace(new_[i].*field, i);
        for (const std::size_t i : old_indices) {
            const std::string& value = old_[i].*field;
            const auto found = free.lower_bound(value);
            if (value.empty() || found == free.end() || found->first != value) continue;
            pair(i, found->second);
            free.erase(found);
        }
    }

    /// If as many are left on both sides, they were edited in place, unless the whole list is of other types now.
    void pair_in_order() {
        const auto [old_indices, new_indices] = unmatched();
        if (old_indices.size() != new_indices.size()) return;
        const auto same_type = [&](std::size_t a, std::size_t b) { return old_[a].type == new_[b].type; };
        if (old_indices.size() == old_.size() && !std::ranges::equal(old_indices, new_indices, same_type)) return;
        for (std::size_t i = 0; i < old_indices.size(); ++i) pair(old_indices[i], new_indices[i]);
    }

    void pair_alike() {
        constexpr std::size_t max_comparisons = 1'000'000;
        constexpr double min_likeness = 0.7;
        const auto [old_indices, new_indices] = unmatched();
        if (new_indices.empty() || old_indices.size() * new_indices.size() > max_comparisons) return;
        for (const std::size_t i : old_indices) {
            const auto score = [&](std::size_t j) { return is_taken_[j] ? 0 : likeness(old_[i], new_[j]); };
            if (const std::size_t best = std::ranges::max(new_indices, {}, score); score(best) >= min_likeness)
                pair(i, best);
        }
    }

    std::vector<Item> old_, new_;
    std::vector<std::size_t> matches_;
    std::vector<bool> is_taken_;
};

/// An entry on its way into a text.
struct PrintedEntry {
    JsonEntry notes;  ///< Its key, mark and comments.
    std::string value;
};

/// Returns an entry with its comments. `new_line` is a line break with the entry's indentation.
std::string entry_text(const PrintedEntry& entry, bool has_key, bool has_next, std::string_view new_line) {
    std::string text;
    for (const std::string_view comment : entry.notes.before) text.append(comment).append(new_line);
    if (entry.notes.mark != 0) text += entry.notes.mark;
    if (has_key) text.append("\"").append(entry.notes.key).append("\": ");
    text.append(entry.value).append(has_next ? "," : "");
    for (const std::string_view comment : entry.notes.after) text.append(" ").append(comment);
    return text;
}

/// Encloses entries with the opening and closing comments of `level`.
std::string level_text(bool is_object, const std::vector<PrintedEntry>& entries, const JsonLevel& level, bool on_lines,
                       const std::string& new_line) {
    const std::string inner = new_line + "  ";
    std::string text = is_object ? "{" : "[";
    for (const std::string_view comment : level.opening) text.append(" ").append(comment);
    for (const PrintedEntry& entry : entries) {
        text += on_lines ? std::string_view(inner) : &entry == entries.data() ? "" : " ";
        text += entry_text(entry, is_object, &entry != &entries.back(), inner);
    }
    for (const std::string_view comment : level.closing) text.append(inner).append(comment);
    return text.append(on_lines ? new_line : "").append(is_object ? "}" : "]");
}

/// Stores an object with the comments around it as the only item of a list.
std::string stored_text(const PrintedEntry& object, Comments below) {
    return level_text(false, {object}, {.closing = std::move(below)}, true, "\n");
}

/// Merges annotations into a fresh text.
class AnnotationMerger {
public:
    /// For a file, the marks are removed. Otherwise the result is annotations again.
    AnnotationMerger(bool is_for_file, std::vector<std::string>& lost) : is_for_file_(is_for_file), lost_(lost) {}

    /// Returns `fresh` with the annotations of `old`, an entry for the same thing.
    PrintedEntry merge(const JsonEntry& old, std::string_view fresh, std::string_view defaults,
                       const std::string& new_line) {
        PrintedEntry entry{old, std::string(fresh)};
        const bool is_same_kind = (old.is_object() || old.is_list()) && fresh.starts_with(old.value.front());
        if (!is_same_kind) salvage(old, entry.notes.before);
        if (is_same_kind && old.has_inner) {
            entry.value = merge_level(old, fresh, defaults, new_line);
        } else if (fresh.find('\n') != std::string_view::npos) {
            entry.value = merge_level({.value = fresh.starts_with('{') ? "{}" : "[]"}, fresh, {}, new_line);
        }
        return entry;
    }

private:
    /// An entry of the result: an old one, a fresh value, or both.
    struct Pairing {
        JsonEntry old;
        std::string_view fresh;  ///< Empty if the old entry stays as it is.
    };

    std::string merge_level(const JsonEntry& old, std::string_view fresh, std::string_view defaults,
                            const std::string& new_line) {
        JsonLevel level = JsonLevel::of(old.value);
        const JsonLevel fallbacks = JsonLevel::of(defaults);
        const std::vector<Pairing> pairings =
            old.is_object() ? pair_members(level, JsonLevel::of(fresh), fallbacks) : pair_items(old.key, level, fresh);
        const auto has_comments = [](const Pairing& each) {
            return !each.old.before.empty() || !each.old.after.empty() ||
                   (each.old.has_inner && each.old.mark == 0 && !each.fresh.starts_with(each.old.value.front()));
        };
        const bool on_lines = fresh[1] == '\n' || !level.opening.empty() || !level.closing.empty() ||
                              std::ranges::any_of(pairings, has_comments);
        std::vector<PrintedEntry> entries;
        for (const auto& [from, value] : pairings) {
            const JsonEntry* fallback = fallbacks.find(from.key);
            entries.push_back(value.empty() ? PrintedEntry{from, std::string(from.value)}
                                            : merge(from, value, fallback ? fallback->value : "",
                                                    on_lines ? new_line + "  " : new_line));
            if (is_for_file_) entries.back().notes.mark = 0;
        }
        std::string text = level_text(old.is_object(), entries, level, on_lines, new_line);
        if (fresh[1] == gap_mark) text.insert(on_lines ? end_of_opening(level) : 1, 1, gap_mark);
        return text;
    }

    static std::size_t end_of_opening(const JsonLevel& level) {
        std::size_t size = 1;
        for (const std::string_view comment : level.opening) size += 1 + comment.size();
        return size;
    }

    std::vector<Pairing> pair_members(const JsonLevel& old, const JsonLevel& fresh, const JsonLevel& defaults) {
        std::vector<Pairing> pairings;
        for (const JsonEntry& member : fresh.entries) {
            const JsonEntry* earlier = old.find(member.key);
            pairings.push_back({earlier ? *earlier : JsonEntry{.key = member.key}, member.value});
        }
        std::vector<Pairing> others;
        for (const JsonEntry& member : old.entries) {
            const bool is_written = fresh.find(member.key) != nullptr;
            const JsonEntry* fallback = defaults.find(member.key);
            if (!member.is_annotated() || (member.mark == 0 && is_written)) continue;
            if (!is_for_file_) {
                // A list that is no longer written has lost its items. What is inside other values waits for the file.
                const bool stays = member.mark != 0 || (member.has_inner && !lists_objects(member));
                others.push_back({member, stays ? "" : member.has_inner ? "[]" : "null"});
            } else if (member.mark == 0) {
                others.push_back({member, fallback ? fallback->value : "null"});
            } else if (member.mark == unknown_mark && !is_written && !fallback) {
                others.push_back({member});
            } else {
                lose(member);
            }
        }
        // The list that is written separately is long, and so stays last.
        const bool has_gap = !pairings.empty() && pairings.back().fresh.find(gap_mark) != std::string_view::npos;
        pairings.insert(pairings.end() - static_cast<int>(has_gap), others.begin(), others.end());
        return pairings;
    }

    static bool lists_objects(const JsonEntry& member) {
        return member.is_list() && std::ranges::any_of(JsonLevel::of(member.value).entries, &JsonEntry::is_object);
    }

    std::vector<Pairing> pair_items(std::string_view key, JsonLevel& old, std::string_view fresh) {
        const std::vector<JsonEntry> items = JsonLevel::of(fresh).entries;
        std::vector<Pairing> pairings;
        pairings.reserve(items.size());
        for (const JsonEntry& item : items) pairings.push_back({{}, item.value});
        if (old.entries.empty()) return pairings;
        // The numbers of a vector are known by their places. Layers are a set.
        const bool is_vector = old.entries.size() == items.size() && parse_number(items[0].value) && key != "layers";
        const auto matches = is_vector ? std::vector<std::size_t>() : ItemMatcher(old.entries, items).run();
        for (std::size_t i = 0; i < old.entries.size(); ++i) {
            if (const std::size_t match = is_vector ? i : matches[i]; match != ItemMatcher::none) {
                pairings[match].old = old.entries[i];
            } else {
                salvage_entry(old.entries[i], true, old.closing);
            }
        }
        return pairings;
    }

    /// Collects the comments inside a value that is gone, except those of the objects that it listed.
    void salvage(const JsonEntry& gone, Comments& comments) {
        if (!gone.has_inner) return;
        const JsonLevel level = JsonLevel::of(gone.value);
        append_comments(comments, level.opening);
        for (const JsonEntry& entry : level.entries) salvage_entry(entry, gone.is_list(), comments);
        append_comments(comments, level.closing);
    }

    void salvage_entry(const JsonEntry& entry, bool is_item, Comments& comments) {
        if (entry.mark != 0 || (is_item && entry.is_object())) return lose(entry);
        append_comments(comments, entry.before);
        salvage(entry, comments);
        append_comments(comments, entry.after);
    }

    void lose(const JsonEntry& entry) {
        lost_.insert(lost_.end(), entry.before.begin(), entry.before.end());
        lost_.insert(lost_.end(), entry.after.begin(), entry.after.end());
        if (entry.mark == unknown_mark) return lost_.push_back(fmt::format("\"{}\"", entry.key));
        if (entry.mark == overridden_mark) return lost_.push_back(fmt::format("\"{}\": {}", entry.key, entry.value));
        Comments inside;
        salvage(entry, inside);
        lost_.insert(lost_.end(), inside.begin(), inside.end());
    }

    bool is_for_file_;
    std::vector<std::string>& lost_;
};

/// `below` are the comments on the lines after a root.
std::string own_annotations(const JsonEntry& object, std::string_view nested, const Comments& below) {
    const JsonLevel level = JsonLevel::of(object.value);
    std::vector<PrintedEntry> members;
    for (JsonEntry member : level.entries) {
        std::string value;
        if (member.mark == 0 && member.key == nested && member.is_list()) {
            const JsonLevel items = JsonLevel::of(member.value);
            member.has_inner = !items.opening.empty() || !items.closing.empty();
            value = level_text(false, {}, items, true, "\n");
        }
        if (member.is_annotated()) members.push_back({member, value.empty() ? std::string(member.value) : value});
    }
    if (members.empty() && level.opening.empty() && level.closing.empty() && object.before.empty() &&
        object.after.empty() && below.empty())
        return {};
    return stored_text({object, level_text(true, members, level, true, "\n")}, below);
}

}  // namespace

std::string annotations_of_root(std::string_view marked_text, std::string_view nested) {
    const JsonLevel level = JsonLevel::of(marked_text);
    return level.entries.empty() ? "" : own_annotations(level.entries.front(), nested, level.closing);
}

std::string annotations_of(const JsonEntry& object, std::string_view nested) {
    return object.is_annotated() ? own_annotations(object, nested, {}) : "";
}

bool may_annotate_items(std::string_view annotations) {
    return annotations.find('[', 1) != std::string_view::npos;
}

void follow_edit(std::string& annotations, std::string_view before, std::string_view after) {
    std::vector<std::string> lost;
    const auto merged = [&](std::string_view old, std::string_view fresh) {
        const JsonLevel stored = JsonLevel::of(old);
        return stored_text(AnnotationMerger(false, lost).merge(stored.entries.at(0), fresh, {}, "\n"), stored.closing);
    };
    // What has no place even before the edit is not the edit's to drop. A save reports it.
    const std::string current = merged(annotations, before);
    if (lost.empty()) annotations = merged(current, after);
}

std::string annotated(std::string_view object, std::string_view annotations, const AnnotatedOptions& options,
                      std::vector<std::string>& lost) {
    if (annotations.empty())
        return replace_all(std::string(object), "\n", options.new_line).append(options.has_next ? "," : "");
    const JsonLevel stored = JsonLevel::of(annotations);
    const PrintedEntry entry =
        AnnotationMerger(true, lost)
            .merge(stored.entries.at(0), object, options.defaults, std::string(options.new_line));
    std::string text = entry_text(entry, false, options.has_next, options.new_line);
    for (const std::string_view comment : stored.closing) text.append(options.new_line).append(comment);
    return text;
}

Result<std::string> back_up_if_lossy(const Path& file, std::string_view new_text,
                                     const std::vector<std::string>& lost) {
    const bool has_replacements = new_text.find("\xEF\xBF\xBD") != std::string_view::npos;
    if (std::error_code ignored; (lost.empty() && !has_replacements) || !is_regular_file(file, ignored)) return "";
    HITLAB_TRY(bytes, read_bytes(file));
    std::string old_text = with_line_feeds(transcode_text(std::move(bytes)).value_or(""));
    const bool was_repaired = repair_utf8(old_text);
    const auto is_blank = [](char c) { return c == ' ' || c == '\t' || c == '\n'; };
    std::erase_if(old_text, is_blank);
    const auto is_in_file = [&](std::string piece) {
        std::erase_if(piece, is_blank);
        return old_text.find(piece) != std::string::npos;
    };
    if (!(was_repaired && has_replacements) && std::ranges::none_of(lost, is_in_file)) return "";
    return keep_as_backup(file);
}

}  // namespace hitlab
