#include "core/io/engines/fbx/record.hpp"

#include "core/io/engines/common.hpp"

namespace hitlab::writers {
namespace {

constexpr std::int32_t fbx_version = 7400;
/// A record of all zeros ends a list of them.
constexpr std::size_t fbx_end_size = 13;

/// Returns the element count, a zero for no compression, the byte count and the bytes.
template <class T>
std::string fbx_array(const std::vector<T>& values) {
    return (word_bytes(values.size()) + word_bytes(0) + word_bytes(values.size() * sizeof(T)))
        .append(array_bytes(values));
}

}  // namespace

void FbxRecord::append_typed(char type, std::string_view bytes) {
    values_ += type;
    values_ += bytes;
    ++value_count_;
}

void FbxRecord::append(bool value) {
    append_typed('C', value_bytes(value));
}

void FbxRecord::append(std::int32_t value) {
    append_typed('I', value_bytes(value));
}

void FbxRecord::append(std::int64_t value) {
    append_typed('L', value_bytes(value));
}

void FbxRecord::append(double value) {
    append_typed('D', value_bytes(value));
}

void FbxRecord::append(std::string_view text) {
    append_typed('S', word_bytes(text.size()).append(text));
}

void FbxRecord::append(const std::vector<std::int32_t>& values) {
    append_typed('i', fbx_array(values));
}

void FbxRecord::append(const std::vector<double>& values) {
    append_typed('d', fbx_array(values));
}

void FbxRecord::write(std::string& file) const {
    // A record starts with the file offset of its end.
    assert(name_.size() < 256);
    const std::size_t start = file.size();
    file += word_bytes(0) + word_bytes(value_count_) + word_bytes(values_.size());
    file += static_cast<char>(name_.size());
    file += name_;
    file += values_;
    for (const FbxRecord& child : children_) child.write(file);
    if (!children_.empty() || value_count_ == 0) file.append(fbx_end_size, '\0');
    file.replace(start, sizeof(std::uint32_t), word_bytes(file.size()));
}

std::string FbxRecord::file() const {
    using namespace std::string_view_literals;
    // Autodesk's reader checks the file's id and its footer's against its creation time, by a rule that is not
    // published. These three are known to go together, and a fixed time also makes exports reproducible.
    constexpr auto time = "1970-01-01 10:00:00:000"sv;
    constexpr auto file_id = "\x28\xb3\x2a\xeb\xb6\x24\xcc\xc2\xbf\xc8\xb0\x2a\xa9\x2b\xfc\xf1"sv;
    constexpr auto footer_id = "\xfa\xbc\xab\x09\xd0\xc8\xd4\x66\xb1\x76\xfb\x83\x1c\xf7\x26\x7e"sv;
    constexpr auto last_bytes = "\xf8\x5a\x8c\x6a\xde\xf5\xd9\x7e\xec\xe9\x0c\xe3\x75\x8f\x29\x0b"sv;

    FbxRecord head;
    FbxRecord& header = head.add("FBXHeaderExtension");
    header.add("FBXHeaderVersion", 1003);
    header.add("FBXVersion", fbx_version);
    header.add("EncryptionType", 0);
    header.add("Creator", "hitlab");
    FbxRecord& stamp = header.add("CreationTimeStamp");
    for (const auto& [field, value] : {std::pair{"Version", 1000},
                                       {"Year", 1970},
                                       {"Month", 1},
                                       {"Day", 1},
                                       {"Hour", 10},
                                       {"Minute", 0},
                                       {"Second", 0},
                                       {"Millisecond", 0}})
        stamp.add(field, value);
    head.add("FileId").append_typed('R', word_bytes(file_id.size()).append(file_id));
    head.add("CreationTime", time);
    head.add("Creator", "hitlab");

    std::string file("Kaydara FBX Binary  \0\x1a\0"sv);
    file += value_bytes(fbx_version);
    for (const FbxRecord& record : head.children_) record.write(file);
    for (const FbxRecord& record : children_) record.write(file);
    file.append(fbx_end_size, '\0');
    file += footer_id;
    file += word_bytes(0);
    file.append(16 - file.size() % 16, '\0');
    file += value_bytes(fbx_version);
    file.append(120, '\0');
    return file.append(last_bytes);
}

}  // namespace hitlab::writers
