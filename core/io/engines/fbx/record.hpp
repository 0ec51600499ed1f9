#pragma once

#include <cstdint>
#include <list>
#include <string>
#include <vector>

// The container of binary FBX 7.4: a tree of named records, each with a list of typed values.

namespace hitlab::writers {

class FbxRecord {
public:
    /// Appends a child, whose address stays valid. The type of each value decides how it is stored.
    template <class... Values>
    FbxRecord& add(std::string_view name, const Values&... values) {
        FbxRecord& child = children_.emplace_back();
        child.name_ = name;
        (child.append(values), ...);
        return child;
    }

    /// Appends an entry to a "Properties70" record.
    template <class... Values>
    void property(std::string_view name, const char* type, const char* label, const char* flags,
                  const Values&... values) {
        add("P", name, type, label, flags, values...);
    }

    /// Returns a whole file, which has this record's children after its header.
    [[nodiscard]] std::string file() const;

private:
    void append(bool value);
    void append(std::int32_t value);
    void append(std::int64_t value);
    void append(double value);
    void append(std::string_view text);
    void append(const char* text) { append(std::string_view(text)); }
    void append(const std::vector<std::int32_t>& values);
    void append(const std::vector<double>& values);
    void append_typed(char type, std::string_view bytes);
    void write(std::string& file) const;

    std::string name_;
    std::string values_;
    std::size_t value_count_ = 0;
    std::list<FbxRecord> children_;
};

}  // namespace hitlab::writers
