#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/base/image.hpp"
#include "core/base/math.hpp"
#include "core/base/result.hpp"

// A thin wrapper of nlohmann::json, which takes seconds to compile and so stays out of our headers.

namespace hitlab {

/// A value inside a parsed document, which must outlive it. It may be absent.
///
/// Reading a value as the wrong type, or out of range, returns a harmless default and records an error with the
/// value's path in the document. A reader takes all that it needs, and asks the document for its error once.
class JsonView {
public:
    /// A null counts as absent.
    explicit operator bool() const { return value_ != nullptr; }
    [[nodiscard]] bool is_string() const;
    [[nodiscard]] bool is_number() const;
    [[nodiscard]] bool is_object() const;

    [[nodiscard]] JsonView operator[](std::string_view key) const;
    /// Returns the items of an array, or none if it is absent.
    [[nodiscard]] std::vector<JsonView> items() const;

    // Without a fallback, an absent value is an error.
    [[nodiscard]] std::string string(std::optional<std::string_view> fallback = {}) const;
    [[nodiscard]] bool boolean(bool fallback) const;
    [[nodiscard]] double number(std::optional<double> fallback = {}, double low = -1e15, double high = 1e15) const;
    [[nodiscard]] int integer(std::optional<int> fallback, int low, int high) const;
    [[nodiscard]] Vec2 vec2(std::optional<Vec2> fallback = {}) const;
    [[nodiscard]] Vec3 vec3(std::optional<Vec3> fallback = {}) const;
    /// Reads and normalises [x, y, z, w]. Returns the identity if it is absent.
    [[nodiscard]] Quat rotation() const;
    /// Reads "#rrggbb" or "#rrggbbaa".
    [[nodiscard]] Color color(Color fallback) const;
    /// Returns the index of the string among `names`, ignoring letter case.
    [[nodiscard]] int choice(std::span<const std::string_view> names, std::optional<int> fallback = {}) const;

    /// Warns of each member that is not `known`, and rejects a known name in the wrong letter case.
    void check_members(std::span<const std::string_view> known) const;
    /// Notes that this value has been read like `equal`, for a reader that reads equal values only once.
    void mark_read_like(const JsonView& equal) const;
    [[nodiscard]] std::string text() const;
    /// Records an error about this value, unless there is an earlier one.
    void reject(std::string_view cause) const;
    void warn(std::string_view cause) const;

private:
    friend class JsonDocument;
    struct State;

    JsonView(State* state, const void* value, const void* parent, std::string_view key)
        : state_(state), value_(value), parent_(parent), key_(key) {}
    [[nodiscard]] std::string path() const;
    [[nodiscard]] bool expect(bool right_type, bool optional, std::string_view type) const;
    void read_numbers(std::span<double> numbers, bool optional) const;

    State* state_;
    const void* value_;
    const void* parent_;
    std::string_view key_;
};

class JsonDocument {
public:
    /// Parses decoded text. Comments and trailing commas are allowed. An error names the line.
    static Result<JsonDocument> parse(std::string_view text);

    [[nodiscard]] JsonView root() const;
    /// Returns the first error that reading a value recorded.
    [[nodiscard]] Result<> status() const;
    /// Warns of each member that was never looked up, at any depth, except in objects where none was. A reader
    /// therefore need not list its fields. Call it after reading.
    void warn_of_unread_members() const;
    /// Returns `text`, the one that was parsed, in the form that json_annotations.hpp takes: as the only item of a
    /// list, and with a mark on each member that was not used. It is empty if there are no such members and no
    /// comments. Call it after warn_of_unread_members().
    [[nodiscard]] std::string marked_text(std::string_view text) const;
    /// Right after parsing, these hold the warnings of duplicate keys.
    [[nodiscard]] const std::vector<std::string>& warnings() const;

private:
    std::shared_ptr<JsonView::State> state_;
};

/// A value as JSON text. Numbers keep every digit; one that is not finite becomes null.
class Json {
public:
    using Members = std::vector<std::pair<std::string, Json>>;

    Json() = default;
    // Implicit, so that an object can be written as a braced list.
    Json(bool value) : text_(value ? "true" : "false") {}
    Json(double value);
    template <std::integral Integer>
    Json(Integer value) : text_(std::to_string(value)) {}
    Json(std::string_view value);
    Json(const std::string& value) : Json(std::string_view(value)) {}
    Json(const char* value) : Json(std::string_view(value)) {}
    Json(const Vec2& value) : Json(array(std::array{value.x, value.y})) {}
    Json(const Vec3& value) : Json(array(std::array{value.x, value.y, value.z})) {}
    Json(const Quat& value) : Json(array(std::array{value.x, value.y, value.z, value.w})) {}
    Json(Color value);
    template <class T>
    Json(const std::optional<T>& value) : Json(value ? Json(*value) : Json()) {}

    /// `more` is the text of an object, whose members follow the given ones.
    static Json object(const Members& members, std::string_view more = {});
    /// Like object(), with each member on its own line.
    static Json document(const Members& members, std::string_view more = {});
    /// Returns a list that holds only a gap_mark.
    static Json gap();
    /// Returns an array with each item on its own line.
    static Json list(const std::vector<Json>& items);
    template <class Range>
    static Json array(const Range& items) {
        Json result;
        result.text_.assign(1, '[');
        for (const auto& item : items)
            result.text_.append(result.text_.size() > 1 ? ", " : "").append(Json(item).text_);
        result.text_ += ']';
        return result;
    }

    [[nodiscard]] const std::string& text() const { return text_; }

private:
    static Json enclose(char open, const std::vector<std::string>& items, char close, bool on_lines);
    static std::vector<std::string> member_texts(const Members& members, std::string_view more);

    std::string text_ = "null";
};

/// Checks the `format` and `version` of one of our files. Either may be left out.
void check_format(const JsonView& root, std::string_view format, int newest_version);

}  // namespace hitlab
