#include "core/io/json.hpp"

#include <charconv>
#include <nlohmann/json.hpp>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "core/base/limits.hpp"
#include "core/base/text.hpp"
#include "core/io/json_text.hpp"

namespace hitlab {
namespace {

using Value = nlohmann::json;

/// This many keys get a warning with their path, which takes a search of the document to find.
constexpr std::size_t max_placed_keys = 10;

const Value& as_value(const void* pointer) {
    return *static_cast<const Value*>(pointer);
}

/// Finds duplicate keys, of which the parser silently keeps the last.
class RepeatedKeys {
public:
    explicit RepeatedKeys(std::string_view text) : text_(text) {}

    void open_object() { starts_.push_back(keys_.size()); }
    void add(std::string_view key) { keys_.push_back(key); }
    void close_object(std::vector<std::string>& warnings) {
        if (starts_.empty()) return;
        const std::span own = std::span(keys_).subspan(starts_.back());
        std::ranges::sort(own, {}, [](std::string_view key) { return std::pair(key, key.data()); });
        for (std::size_t i = 1; i < own.size(); ++i) {
            if (own[i] != own[i - 1] || !reported_.insert(own[i]).second || reported_.size() > max_placed_keys)
                continue;
            warnings.push_back(fmt::format("line {}: \"{}\" is given twice, and only the last counts",
                                           1 + std::count(text_.data(), own[i].data(), '\n'), excerpt(own[i])));
        }
        keys_.resize(starts_.back());
        starts_.pop_back();
    }

private:
    std::string_view text_;
    /// The keys of all open objects, and the index at which each object's keys begin.
    std::vector<std::string_view> keys_;
    std::vector<std::size_t> starts_;
    std::set<std::string_view> reported_;
};

/// Blanks what editors and people add and JSON forbids: trailing commas and no-break spaces. Refuses deep nesting,
/// which would overflow the stack of whatever walks the document.
Result<> tidy(std::string& text, std::vector<std::string>& warnings, bool& has_comments) {
    constexpr int deepest = 2 * limits::hierarchy_depth + 16;
    int depth = 0;
    RepeatedKeys keys(text);
    // This points into the text even before the first string, since a key's address gives its line.
    std::string_view last_string = std::string_view(text).substr(0, 0);
    std::size_t open_comma = std::string::npos;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char c = text[at];
        const auto starts = [&](std::string_view token) { return text.compare(at, token.size(), token) == 0; };
        if (c == '/' && (starts("//") || starts("/*"))) {
            has_comments = true;
            const std::size_t start = at;
            at = starts("//") ? text.find_first_of("\r\n", at) : text.find("*/", at + 2);
            // The parser would end a comment at a zero byte.
            std::ranges::replace(std::span(text).subspan(start, std::min(at, text.size()) - start), '\0', ' ');
            if (at == std::string::npos) break;
            at += static_cast<std::size_t>(text[at] == '*');
        } else if (c == '\xC2' && starts("\xC2\xA0")) {
            text[at] = text[at + 1] = ' ';
        } else if (c == '\x1a') {
            text[at] = ' ';
        } else if (static_cast<unsigned char>(c) > ' ') {
            const bool closes = c == ']' || c == '}';
            if (closes && open_comma != std::string::npos) text[open_comma] = ' ';
            open_comma = c == ',' ? at : std::string::npos;
            depth += c == '[' || c == '{' ? 1 : -static_cast<int>(closes);
            if (depth > deepest)
                return fail("nested too deep: the limit is {} levels of objects", limits::hierarchy_depth);
            if (c == '{') keys.open_object();
            if (c == ':') keys.add(last_string);
            if (c == '}') keys.close_object(warnings);
            if (c != '"') continue;
            const std::size_t start = at + 1;
            for (++at; at < text.size() && text[at] != '"'; ++at) at += static_cast<std::size_t>(text[at] == '\\');
            last_string = std::string_view(text).substr(start, at - start);
        }
    }
    return {};
}

std::string decoded_key(std::string_view written) {
    if (written.find('\\') == std::string_view::npos) return std::string(written);
    return Value::parse(fmt::format("\"{}\"", written)).get<std::string>();
}

/// Sets `path` to the JSON path from `from` to `target`. Only messages need paths, so they are not stored.
bool find_path(const Value& from, const void* target, std::string& path) {
    if (&from == target) return true;
    if (!from.is_structured()) return false;
    std::size_t index = 0;
    for (auto it = from.begin(); it != from.end(); ++it, ++index) {
        if (!find_path(*it, target, path)) continue;
        path.insert(0, from.is_array() ? fmt::format("[{}]", index) : "." + it.key());
        return true;
    }
    return false;
}

}  // namespace

struct JsonView::State {
    Value root;
    std::optional<Error> error;
    std::vector<std::string> warnings;
    std::set<std::string> reported_keys;
    /// The unknown keys beyond max_placed_keys.
    std::vector<std::string> unplaced_keys;
    /// The objects in which a member was looked up, and the members that were found.
    std::vector<const void*> opened, read;
    /// The values that were not read because an equal one was.
    std::unordered_map<const void*, const Value*> read_like;
    /// The values that have an unread member at any depth.
    std::unordered_set<const Value*> with_unread;
    bool has_comments = false, has_duplicates = false;
    /// The parser stops at a zero byte.
    std::size_t parsed_size = 0;

    void report_unknown(const JsonView& member, const std::string& key) {
        if (!reported_keys.insert(key).second) return;
        if (reported_keys.size() <= max_placed_keys) return member.warn("unknown field, ignored");
        unplaced_keys.push_back(excerpt(key));
    }

    [[nodiscard]] const Value& as_read(const Value& value) const {
        const auto found = read_like.find(&value);
        return found == read_like.end() ? value : *found->second;
    }

    /// `opened` and `read` must be sorted. Returns whether `value` has an unread member at any depth.
    bool report_unread(const Value& value) {
        if (value.is_object() && !std::ranges::binary_search(opened, &value))
            return read_like.contains(&value) && with_unread.contains(&as_read(value));
        bool has_unread = false;
        for (auto it = value.begin(); it != value.end(); ++it) {
            if (value.is_object() && !std::ranges::binary_search(read, &*it)) {
                report_unknown(JsonView(this, &*it, &value, {}), it.key());
                has_unread = true;
            } else if (it->is_structured() && report_unread(*it)) {
                has_unread = true;
            }
        }
        if (has_unread) with_unread.insert(&value);
        return has_unread;
    }

    /// Copies the text from `done` up to each member of `entry` that needs a mark, and the mark, to `marked`.
    void mark_unused(const JsonEntry& entry, const Value& value, const char*& done, std::string& marked) const {
        const JsonLevel level = JsonLevel::of(entry.value);
        const bool was_opened = std::ranges::binary_search(opened, &value);
        std::unordered_map<const Value*, const JsonEntry*> last;
        const auto value_of = [&](const JsonEntry& each) -> const Value& {
            return value.is_array() ? value.at(static_cast<std::size_t>(&each - level.entries.data()))
                                    : value.at(decoded_key(each.key));
        };
        for (const JsonEntry& each : level.entries) last[&value_of(each)] = &each;
        for (const JsonEntry& each : level.entries) {
            const Value& child = value_of(each);
            const bool is_unknown = was_opened && !std::ranges::binary_search(read, &child);
            if (is_unknown || last[&child] != &each) {
                const char* quote = each.key.data() - 1;
                marked.append(std::exchange(done, quote), quote) += is_unknown ? unknown_mark : overridden_mark;
                continue;
            }
            // The writer's keys have no escapes.
            if (was_opened && each.key.find('\\') != std::string_view::npos) {
                marked.append(std::exchange(done, each.key.data() + each.key.size()), each.key.data());
                marked += decoded_key(each.key);
            }
            if (child.is_structured() && (has_duplicates || each.has_inner || with_unread.contains(&as_read(child))))
                mark_unused(each, as_read(child), done, marked);
        }
    }
};

Result<JsonDocument> JsonDocument::parse(std::string_view text) {
    if (trim(text).empty()) return fail("empty file");
    std::string clean(text);
    JsonDocument document;
    document.state_ = std::make_shared<JsonView::State>();
    HITLAB_CHECK(tidy(clean, document.state_->warnings, document.state_->has_comments));
    document.state_->parsed_size = clean.find('\0');
    document.state_->has_duplicates = !document.state_->warnings.empty();
    try {
        document.state_->root = Value::parse(clean, nullptr, true, true);
    } catch (const Value::exception& error) {
        const std::string_view message = error.what();
        return fail("not valid JSON: {}", as_utf8(message.substr(message.find("] ") + 2, 300)));
    }
    if (!document.state_->root.is_object()) return fail("expected a JSON object, in braces");
    return document;
}

JsonView JsonDocument::root() const {
    assert(state_);
    return {state_.get(), &state_->root, nullptr, {}};
}

Result<> JsonDocument::status() const {
    if (state_->error) return tl::unexpected(*state_->error);
    return {};
}

void JsonDocument::warn_of_unread_members() const {
    std::ranges::sort(state_->opened);
    std::ranges::sort(state_->read);
    state_->report_unread(state_->root);
    // A value may have come before the one that it was read like.
    if (!state_->read_like.empty() && !state_->with_unread.empty()) state_->report_unread(state_->root);
    std::vector<std::string> keys = std::exchange(state_->unplaced_keys, {});
    if (keys.empty()) return;
    constexpr std::size_t max_named = 100;
    const std::size_t count = keys.size();
    keys.resize(std::min(count, max_named));
    if (count > max_named) keys.emplace_back("...");
    state_->warnings.push_back(fmt::format("{}, ignored: {}", counted(count, "more unknown field"), join(keys, ", ")));
}

std::string JsonDocument::marked_text(std::string_view text) const {
    if (!state_->has_comments && !state_->has_duplicates && state_->with_unread.empty()) return {};
    std::string listed = with_line_feeds(fmt::format("[\n{}\n]", as_utf8(text.substr(0, state_->parsed_size))));
    std::ranges::replace(listed, '\0', ' ');
    std::string marked;
    const char* done = listed.data();
    state_->mark_unused(JsonLevel::of(listed).entries.at(0), state_->root, done, marked);
    return marked.append(listed, static_cast<std::size_t>(done - listed.data()));
}

const std::vector<std::string>& JsonDocument::warnings() const {
    return state_->warnings;
}

bool JsonView::is_string() const {
    return value_ && as_value(value_).is_string();
}
bool JsonView::is_number() const {
    return value_ && as_value(value_).is_number();
}
bool JsonView::is_object() const {
    return value_ && as_value(value_).is_object();
}

JsonView JsonView::operator[](std::string_view key) const {
    if (!expect(is_object(), true, "an object, in braces")) return {state_, nullptr, parent_, key};
    const auto found = as_value(value_).find(key);
    if (state_->opened.empty() || state_->opened.back() != value_) state_->opened.push_back(value_);
    if (found != as_value(value_).end()) state_->read.push_back(&*found);
    return {state_, found == as_value(value_).end() || found->is_null() ? nullptr : &*found, value_, key};
}

std::vector<JsonView> JsonView::items() const {
    std::vector<JsonView> result;
    if (!expect(value_ && as_value(value_).is_array(), true, "a list, in square brackets")) return result;
    result.reserve(as_value(value_).size());
    for (const Value& item : as_value(value_)) result.push_back({state_, &item, value_, {}});
    return result;
}

std::string JsonView::string(std::optional<std::string_view> fallback) const {
    return expect(is_string(), fallback.has_value(), "text, in quotes") ? as_value(value_).get<std::string>()
                                                                        : std::string(fallback.value_or(""));
}

bool JsonView::boolean(bool fallback) const {
    return expect(value_ && as_value(value_).is_boolean(), true, "true or false") ? as_value(value_).get<bool>()
                                                                                  : fallback;
}

double JsonView::number(std::optional<double> fallback, double low, double high) const {
    if (expect(is_number(), fallback.has_value(), "a number")) {
        const auto value = as_value(value_).get<double>();
        if (value >= low && value <= high) return value;
        reject(fmt::format("must be from {:g} to {:g}, and is {}", low, high, value));
    }
    // The range may be empty if it depends on another value of the file.
    return fallback.value_or(std::min(std::max(0.0, low), high));
}

int JsonView::integer(std::optional<int> fallback, int low, int high) const {
    const double value = number(fallback, low, high);
    if (value != std::floor(value)) reject(fmt::format("must be a whole number, and is {}", value));
    return static_cast<int>(value);
}

void JsonView::read_numbers(std::span<double> numbers, bool optional) const {
    assert(numbers.size() >= 2 && numbers.size() <= 4);
    const bool fits = value_ && as_value(value_).is_array() && as_value(value_).size() == numbers.size();
    if (!expect(fits, optional,
                numbers.size() == 3   ? "a list of 3 numbers"
                : numbers.size() == 4 ? "a list of 4 numbers"
                                      : "a list of 2 numbers"))
        return;
    for (std::size_t i = 0; i < numbers.size(); ++i)
        numbers[i] = JsonView(state_, &as_value(value_)[i], value_, {}).number();
}

Vec2 JsonView::vec2(std::optional<Vec2> fallback) const {
    Vec2 result = fallback.value_or(Vec2(0));
    read_numbers({&result.x, 2}, fallback.has_value());
    return result;
}

Vec3 JsonView::vec3(std::optional<Vec3> fallback) const {
    Vec3 result = fallback.value_or(Vec3(0));
    read_numbers({&result.x, 3}, fallback.has_value());
    return result;
}

Quat JsonView::rotation() const {
    std::array<double, 4> xyzw{0, 0, 0, 1};
    read_numbers(xyzw, true);
    const Quat raw(xyzw[3], xyzw[0], xyzw[1], xyzw[2]);
    if (!(length(raw) > 1e-100)) reject("a rotation cannot be all zeros; no rotation is [0, 0, 0, 1]");
    // A normalised rotation keeps its digits, so that saving and opening changes nothing.
    return std::abs(length(raw) - 1) < 1e-15 ? raw : normalize(raw);
}

Color JsonView::color(Color fallback) const {
    if (!value_) return fallback;
    const std::string hex = string();
    std::uint32_t value = 0;
    const char* end = hex.data() + hex.size();
    if (hex.starts_with('#') && (hex.size() == 7 || hex.size() == 9) &&
        std::from_chars(hex.data() + 1, end, value, 16).ptr == end) {
        return hex.size() == 7 ? rgb(value) : rgb(value >> 8, value & 255);
    }
    reject("expected a colour such as \"#ff8800\"");
    return fallback;
}

int JsonView::choice(std::span<const std::string_view> names, std::optional<int> fallback) const {
    assert(!names.empty());
    if (!value_ && fallback) return *fallback;
    const std::string name = string();
    const auto found = std::ranges::find(names, lower_case(trim(name)));
    if (found != names.end()) return static_cast<int>(found - names.begin());
    reject(fmt::format("\"{}\" is none of {}", excerpt(name), join({names.begin(), names.end()}, ", ")));
    return fallback.value_or(0);
}

void JsonView::check_members(std::span<const std::string_view> known) const {
    if (!is_object()) return;
    for (auto it = as_value(value_).begin(); it != as_value(value_).end(); ++it) {
        if (std::ranges::find(known, it.key()) != known.end()) continue;
        const JsonView member(state_, &*it, value_, {});
        // Ignoring "Position" would silently put an object in the wrong place.
        const auto intended = std::ranges::find(known, lower_case(trim(it.key())));
        if (intended != known.end()) member.reject(fmt::format("write it as \"{}\"", *intended));
        state_->report_unknown(member, it.key());
    }
}

void JsonView::mark_read_like(const JsonView& equal) const {
    assert(value_ && equal.value_ && state_ == equal.state_);
    state_->read_like.emplace(value_, &as_value(equal.value_));
}

std::string JsonView::text() const {
    return value_ ? as_value(value_).dump() : "null";
}

std::string JsonView::path() const {
    std::string result;
    find_path(state_->root, value_ ? value_ : parent_, result);
    if (!value_) result.append(".").append(key_);
    return result.empty() ? "the file" : result.substr(1);
}

void JsonView::reject(std::string_view cause) const {
    if (!state_->error) state_->error = Error{fmt::format("{}: {}", path(), cause)};
}

void JsonView::warn(std::string_view cause) const {
    state_->warnings.push_back(fmt::format("{}: {}", path(), cause));
}

bool JsonView::expect(bool right_type, bool optional, std::string_view type) const {
    if (right_type || state_->error) return right_type;
    if (value_) reject(fmt::format("expected {}, and found {}", type, excerpt(text())));
    if (!value_ && !optional) reject(fmt::format("missing; expected {}", type));
    return false;
}

Json::Json(double value) : text_(std::isfinite(value) ? fmt::format("{}", value + 0.0) : "null") {}

Json::Json(std::string_view value) : text_(Value(as_utf8(value)).dump()) {}

Json::Json(Color value)
    : Json(fmt::format("#{:02x}{:02x}{:02x}{}", value.r, value.g, value.b,
                       value.a == 255 ? "" : fmt::format("{:02x}", value.a))) {}

std::vector<std::string> Json::member_texts(const Members& members, std::string_view more) {
    std::vector<std::string> texts;
    for (const auto& [key, value] : members) texts.push_back(fmt::format("\"{}\": {}", key, value.text_));
    if (more.size() > 2) texts.emplace_back(more.substr(1, more.size() - 2));
    return texts;
}

Json Json::enclose(char open, const std::vector<std::string>& items, char close, bool on_lines) {
    Json result;
    const std::string body =
        on_lines && !items.empty() ? replace_all("\n" + join(items, ",\n"), "\n", "\n  ") + "\n" : join(items, ", ");
    result.text_ = fmt::format("{}{}{}", open, body, close);
    return result;
}

Json Json::object(const Members& members, std::string_view more) {
    return enclose('{', member_texts(members, more), '}', false);
}

Json Json::document(const Members& members, std::string_view more) {
    return enclose('{', member_texts(members, more), '}', true);
}

Json Json::gap() {
    return enclose('[', {std::string(1, gap_mark)}, ']', false);
}

Json Json::list(const std::vector<Json>& items) {
    std::vector<std::string> texts;
    texts.reserve(items.size());
    for (const Json& item : items) texts.push_back(item.text_);
    return enclose('[', texts, ']', true);
}

void check_format(const JsonView& root, std::string_view format, int newest_version) {
    const std::string found = root["format"].string(format);
    if (found != format)
        root["format"].reject(fmt::format("expected \"{}\", and found \"{}\"", format, excerpt(found)));
    const int version = root["version"].integer(1, 1, std::numeric_limits<int>::max());
    if (version > newest_version) {
        root["version"].reject(fmt::format(
            "the file is version {}, from a newer hitlab; this one reads up to version {}", version, newest_version));
    }
}

}  // namespace hitlab
